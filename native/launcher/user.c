/* Gives each run that root starts a user of its own. The numbers need no entry in /etc/passwd. */
#define _GNU_SOURCE
#include "launcher.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <grp.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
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

static uid_t new_owner;

static int change_owner(const char *path, const struct stat *info, int type, struct FTW *walk) {
    (void)info, (void)type, (void)walk;
    return lchown(path, new_owner, new_owner);
}

void hand_over(const char *folder, uid_t user) {
    new_owner = user;
    if (nftw(folder, change_owner, 16, FTW_PHYS)) fault("handing over the work folder");
}

void become(uid_t user) {
    if (setgroups(0, NULL) || setgid(user) || setuid(user)) fault("changing user");
}

void remove_files_of(uid_t user, const char *shared_folder) {
    DIR *entries = opendir(shared_folder);
    if (!entries) return;
    bool found = false;
    struct stat info;
    for (struct dirent *entry; !found && (entry = readdir(entries));)
        found = fstatat(dirfd(entries), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0 && info.st_uid == user;
    closedir(entries);
    if (!found) return;

    char owner[16];
    snprintf(owner, sizeof owner, "%u", user);
    pid_t remover = fork();
    if (remover == 0) {
        execl("/usr/bin/find", "find", shared_folder, "-mindepth", "1", "-maxdepth", "1", "-uid", owner, "-exec",
              "/bin/rm", "-rf", "--", "{}", "+", (char *)NULL);
        _exit(1);
    }
    if (remover < 0 || waitpid(remover, NULL, 0) < 0) fault("removing stray files");
}
