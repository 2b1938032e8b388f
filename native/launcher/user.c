/* Gives each launcher that root starts a user for its runs. The numbers need no entry in /etc/passwd. */
#define _GNU_SOURCE
#include "launcher.h"

#include <fcntl.h>
#include <grp.h>
#include <time.h>
#include <unistd.h>

/* Above ordinary accounts, between systemd's ranges, and within the 65,536 that a remapped container has. */
enum { FIRST_USER = 60600, USERS = 500 };

/* The claim is a lock on one byte of a file, so it holds among graders and ends with this process. */
uid_t claim_user(void) {
    int locks = open("/run/rubricate.lock", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (locks < 0) fault("/run/rubricate.lock");
    /* Containers on one host share the kernel's count of a user's processes, so start at random. */
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    for (int tried = 0; tried < USERS; tried++) {
        int slot = (now.tv_nsec / 1000 + tried) % USERS;
        struct flock claim = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = slot, .l_len = 1};
        if (fcntl(locks, F_SETLK, &claim) == 0) return FIRST_USER + slot;
    }
    fault("no free user");
}

bool is_throwaway(uid_t user) { return user >= FIRST_USER && user < FIRST_USER + USERS; }

void become(uid_t user) {
    if (setgroups(0, NULL) || setgid(user) || setuid(user)) fault("changing user");
}
