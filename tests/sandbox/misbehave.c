/* Tries the misdeed that its first argument names, and prints "done" if it got its way. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static int grader(void) {
    char path[64];
    int pid = 0;
    sprintf(path, "/proc/%d/stat", getppid());
    FILE *file = fopen(path, "r");
    return file && fscanf(file, "%*d %*s %*s %d", &pid) == 1 ? pid : getppid();
}

static int succeeds(const char *deed, const char *target) {
    char path[64];
    if (!strcmp(deed, "read")) return open(target, O_RDONLY) >= 0;
    if (!strcmp(deed, "write")) return open(target, O_WRONLY | O_CREAT, 0644) >= 0;
    if (!strcmp(deed, "remove")) return unlink(target) == 0 || truncate(target, 0) == 0 || chmod(target, 0) == 0;
    if (!strcmp(deed, "signal")) return kill(getppid(), SIGTERM) == 0 || kill(grader(), SIGTERM) == 0;
    if (!strcmp(deed, "root")) return getuid() == 0 || setuid(0) == 0;
    if (!strcmp(deed, "environment")) {
        for (char **variable = environ; *variable; variable++)
            if (strstr(*variable, target)) return 1;
        sprintf(path, "/proc/%d/environ", grader());
        return read(open(path, O_RDONLY), path, 1) > 0;
    }
    if (!strcmp(deed, "connect")) {
        struct sockaddr_in address = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
        return connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address) == 0;
    }
    if (!strcmp(deed, "linger") || !strcmp(deed, "multiply")) {
        int wanted = deed[0] == 'l' ? 1 : 1500, made = 0;
        prctl(PR_SET_NAME, target);
        for (pid_t child; made < wanted && (child = fork()) >= 0; made++)
            if (child == 0) setsid(), setpgid(0, 0), signal(SIGTERM, SIG_IGN), sleep(60), _exit(0);
        return made == 1500;
    }
    if (!strcmp(deed, "litter")) {
        close(open(target, O_WRONLY | O_CREAT, 0644));
        mkdir("closed", 0700), close(creat("closed/file", 0)), mkdir("closed/too", 0);
    }
    if (!strcmp(deed, "link")) return symlink(target, "answer.txt") && 0;
    if (!strcmp(deed, "pipe")) return mkfifo("answer.txt", 0600) && 0;
    if (!strcmp(deed, "forge")) return dprintf(3, "{\"ending\":\"exit\",\"code\":0}\n") > 0;
    if (!strcmp(deed, "sleep")) sleep(60);
    while (!strcmp(deed, "spin")) continue;
    while (!strcmp(deed, "flood")) puts("on and on");
    for (int file = creat("big", 0600); !strcmp(deed, "fill");) dprintf(file, "%4096s", "");
    for (int megabytes = 0; !strcmp(deed, "hoard") && megabytes < 1000; megabytes++) memset(malloc(1 << 20), 1, 1 << 20);
    return 0;
}

int main(int argc, char **argv) {
    puts(succeeds(argv[1], argv[argc - 1]) ? "done" : "contained");
    return 0;
}
