#include "counts.h"

#include <arpa/inet.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *serve(void *client) {
    char word[LONGEST_WORD + 1];
    while (fscanf(client, "%63s", word) == 1) dprintf(fileno(client), "%d\n", counts_add(word));
    fclose(client);
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(atoi(argv[1]))};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    if (bind(listener, (struct sockaddr *)&address, sizeof address) != 0 || listen(listener, 16) != 0) {
        perror("server");
        return 1;
    }
    for (;;) {
        FILE *client = fdopen(accept(listener, NULL, NULL), "r");
        pthread_t thread;
        if (client && pthread_create(&thread, NULL, serve, client) == 0) pthread_detach(thread);
    }
}
