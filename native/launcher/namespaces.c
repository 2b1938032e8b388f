/*
 * Where the kernel allows it, the launcher's runs get a /tmp, a /var/tmp and a /dev/shm of their own, and no network but
 * their own. Mounting is slow, so it is done once, and the folders are emptied after each run. The box appears as /run,
 * since its real place may be under the /tmp that is now hidden.
 */
#define _GNU_SOURCE
#include "launcher.h"

#include <fcntl.h>
#include <sys/stat.h>

static const char *const PRIVATE_FOLDERS[] = {"tmp", "var-tmp", "shm"};

void reset_private_folders(void) {
    for (size_t i = 0; i < COUNT(PRIVATE_FOLDERS); i++) {
        /* A run that shares our user owns the folder too. */
        if (!setting.user && chmod(PRIVATE_FOLDERS[i], 01777)) fault("resetting /tmp");
        empty_folder(PRIVATE_FOLDERS[i], 0);
        if (!setting.user && utimensat(AT_FDCWD, PRIVATE_FOLDERS[i], NULL, 0)) fault("resetting /tmp");
    }
}

#ifdef __linux__
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <unistd.h>

static bool write_own(const char *path, const char *format, unsigned id) {
    FILE *file = fopen(path, "we");
    return file && fprintf(file, format, id, id) > 0 && fclose(file) == 0;
}

/* The user keeps its number, so a command loses the namespace's privileges when it is executed. */
static bool enter_user_namespace(void) {
    unsigned user = geteuid(), group = getegid();
    return unshare(CLONE_NEWUSER) == 0 && write_own("/proc/self/setgroups", "deny", 0) &&
           write_own("/proc/self/uid_map", "%u %u 1", user) && write_own("/proc/self/gid_map", "%u %u 1", group);
}

static bool start_loopback(void) {
    struct ifreq request = {.ifr_name = "lo", .ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_RUNNING};
    int handle = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    return handle >= 0 && ioctl(handle, SIOCSIFFLAGS, &request) == 0 && close(handle) == 0;
}

static bool cover(const char *place, const char *folder) { return mount(folder, place, NULL, MS_BIND, NULL) == 0; }

bool enter_namespaces(void) {
    if (geteuid() != 0 && !enter_user_namespace()) return false;
    if (unshare(CLONE_NEWNS | CLONE_NEWNET | CLONE_NEWIPC) || !start_loopback()) return false;
    /* Without this, the mounts below would reach the whole machine. */
    if (mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL)) return false;
    for (size_t i = 0; i < COUNT(PRIVATE_FOLDERS); i++)
        if (mkdir(PRIVATE_FOLDERS[i], 01777)) return false;
    /* Covering /run also hides the sockets of the machine's services, which a network namespace does not. */
    return cover("/run", ".") && cover("/tmp", "tmp") && cover("/var/tmp", "var-tmp") && cover("/dev/shm", "shm");
}

/* In the child. New ones, because a closed connection or a queue would outlast the run in the launcher's. */
void renew_namespaces(long options) {
    if (options & SOCKETS && (unshare(CLONE_NEWNET) || !start_loopback())) fault("a network of its own");
    if (options & IPC && unshare(CLONE_NEWIPC)) fault("IPC of its own");
}
#else
bool enter_namespaces(void) { return false; }
#endif
