#include "counts.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    struct sockaddr_in address = {0};
    address.sin_family = AF_INET;
    address.sin_port = htons(atoi(argv[argc - 1]));
    inet_pton(AF_INET, "127.0.0.1", &address.sin_addr);
    int s = socket(AF_INET, SOCK_STREAM, 0);
    bind(s, (struct sockaddr *)&address, sizeof address);
    listen(s, 5);
    while (1) {
        int c = accept(s, NULL, NULL);
        FILE *in = fdopen(c, "r");
        char line[100];
        while (fscanf(in, "%63s", line) == 1) dprintf(c, "%d\n", counts_add(line));
        fclose(in);
    }
}
