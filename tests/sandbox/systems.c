/* Does what a systems lab might, and prints "done" if it worked. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/keyctl.h>
#include <linux/net.h>
#include <poll.h>
#include <pty.h>
#include <pwd.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

/* Past the C library, by each number that the call has. */
#ifdef __i386__
#define RAW(name, part, ...) (syscall(SYS_##name, __VA_ARGS__) >= 0 || syscall(SYS_socketcall, part, (long[]){__VA_ARGS__}) >= 0)
#else
#define RAW(name, part, ...) (syscall(SYS_##name, __VA_ARGS__) >= 0)
#endif

static int works(const char *deed, const char *target) {
    char byte = 0;
    int ends[2];
    struct sockaddr_in port = {AF_INET, htons(atoi(target)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct sockaddr_un named = {AF_UNIX, ""};
    strncpy(named.sun_path, target, sizeof named.sun_path - 1);

    if (!strcmp(deed, "tmpfile")) {
        FILE *file = tmpfile();
        return file && fputc('x', file) && !fseek(file, 0, SEEK_SET) && fgetc(file) == 'x';
    }
    if (!strcmp(deed, "reopen"))
        return fgetc(fopen("/dev/stdin", "r")) == 'x' && !fseek(stdin, 1, SEEK_SET) && getchar() == 'y' && fopen("/dev/stderr", "w");
    if (!strcmp(deed, "ask"))
        return getchar() == '\n' && poll(&(struct pollfd){0, POLLIN, 0}, 1, -1) == 1 && getchar() == '\n' &&
               select(1, &(fd_set){{1}}, NULL, NULL, NULL) == 1;
    if (!strcmp(deed, "user")) return getpwuid(getuid()) && !getpwuid(getuid() + 54321);
    if (!strcmp(deed, "unshare")) return !unshare(CLONE_FILES);
    if (!strcmp(deed, "keys")) return syscall(SYS_keyctl, KEYCTL_GET_KEYRING_ID, KEY_SPEC_PROCESS_KEYRING, 1) >= 0;
    if (!strcmp(deed, "netlink")) return socket(AF_NETLINK, SOCK_RAW, 0) >= 0;
    if (!strcmp(deed, "raw-netlink")) return RAW(socket, SYS_SOCKET, AF_NETLINK, SOCK_RAW, 0, 0);
    if (!strcmp(deed, "raw-pair")) return RAW(socketpair, SYS_SOCKETPAIR, AF_UNIX, SOCK_DGRAM, 0, (long)ends);
    if (!strcmp(deed, "pair"))
        return !socketpair(AF_UNIX, atoi(target), 0, ends) && write(ends[0], "x", 1) == 1 && read(ends[1], &byte, 1) == 1;
    if (!strcmp(deed, "redirect"))
        return !socketpair(AF_UNIX, SOCK_STREAM, 0, ends) && !connect(ends[0], (struct sockaddr *)&named, sizeof named);
    if (!strcmp(deed, "connect")) return !connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&port, sizeof port);
    if (!strcmp(deed, "connect-file")) return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&named, sizeof named);
    if (!strcmp(deed, "serve")) {
        /* Without SO_REUSEADDR, and closing first, as a beginner's server does. */
        int server = socket(AF_INET, SOCK_STREAM, 0);
        if (bind(server, (struct sockaddr *)&port, sizeof port) || listen(server, 1)) return 0;
        usleep(50000);
        return works("connect", target) && !close(accept(server, NULL, NULL));
    }
    /* These leave their objects behind, so each works only where the last run's are gone. */
    if (!strcmp(deed, "share"))
        return shmget(atoi(target), 64, IPC_CREAT | IPC_EXCL | 0600) >= 0 && shm_open(target, O_CREAT | O_EXCL | O_RDWR, 0600) >= 0;
    if (!strcmp(deed, "leave")) return !mkdir(target, 0700) && !usleep(100000);
    if (!strcmp(deed, "nest")) {
        for (int depth = 0; depth < 200; depth++)
            if (mkdir("deeper-than-a-path-can-spell", 0700) || chdir("deeper-than-a-path-can-spell")) return 0;
        return 1;
    }
    if (!strcmp(deed, "terminal")) {
        pid_t child = forkpty(ends, NULL, NULL, NULL);
        /* It has a session of its own, and must still end with the run. */
        if (child == 0) signal(SIGHUP, SIG_IGN), prctl(PR_SET_NAME, target);
        if (child == 0 && daemon(1, 1) == 0 && write(1, "x", 1) == 1) sleep(60);
        if (child == 0) _exit(0);
        return child > 0 && read(ends[0], &byte, 1) == 1;
    }
    return 0;
}

int main(int argc, char **argv) {
    puts(works(argv[1], argv[argc - 1]) ? "done" : "refused");
    return 0;
}
