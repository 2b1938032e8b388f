/* Keeps runs apart in what they must share: the folders that anyone may write in, ports, and System V's keys. */
#define _GNU_SOURCE
#include "launcher.h"

#ifdef __linux__
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

static struct list shared_folders;

static void search(const char *path, int levels) {
    struct stat info;
    if (lstat(path, &info) || !S_ISDIR(info.st_mode) || !(info.st_mode & S_IXOTH) || is_throwaway(info.st_uid)) return;
    if (info.st_mode & S_IWOTH) append(&shared_folders, strdup(path));
    DIR *entries = levels > 0 ? opendir(path) : NULL;
    if (!entries) return;
    for (struct dirent *entry; (entry = readdir(entries));) {
        char inner[1024];
        snprintf(inner, sizeof inner, "%s/%s", path, entry->d_name);
        if (strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..")) search(inner, levels - 1);
    }
    closedir(entries);
}

/* Needed only without Landlock, which lets a run write nowhere else. */
void find_shared_folders(void) {
    const char *const places[] = {"/tmp", "/var", "/run", "/dev"};
    for (size_t i = 0; i < COUNT(places); i++) search(places[i], 2);
}

/*
 * Whether a run can have one of the machine's folders as if it were its own. That takes a user of its own, whose files
 * are removed afterwards, and nothing in the folder that such a user could open.
 */
bool may_lend(const char *folder) {
    DIR *entries = setting.user ? opendir(folder) : NULL;
    if (!entries) return false;
    struct stat info;
    bool is_safe = fstat(dirfd(entries), &info) == 0 && info.st_mode & S_ISVTX;
    for (struct dirent *entry; is_safe && (entry = readdir(entries));) {
        if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, "..")) continue;
        if (fstatat(dirfd(entries), entry->d_name, &info, AT_SYMLINK_NOFOLLOW) == 0) is_safe = !(info.st_mode & S_IRWXO);
    }
    closedir(entries);
    return is_safe;
}

/*
 * Returns a descriptor that holds the turn until it is closed. The lock is a socket's abstract name, since
 * that is shared by exactly those graders that share ports, whatever their users.
 */
int wait_for_turn(void) {
    enum { PAUSE_MS = 10 };
    const struct sockaddr_un name = {AF_UNIX, "\0rubricate-turn"};
    int turn = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    while (!cancelled && bind(turn, (const struct sockaddr *)&name, sizeof name)) {
        if (errno != EADDRINUSE) fault("waiting for the network");
        if (poll(&(struct pollfd){STDIN_FILENO, POLLHUP, 0}, 1, PAUSE_MS) > 0) cancelled = 1;
    }
    return turn;
}

static int remove_segment(int id) { return shmctl(id, IPC_RMID, NULL); }
static int remove_queue(int id) { return msgctl(id, IPC_RMID, NULL); }
static int remove_semaphores(int id) { return semctl(id, 0, IPC_RMID); }

/* `format` reads a row's id and its creator. A removal shifts the rows, hence the rounds. */
static void remove_listed(const char *path, const char *format, int (*remove_one)(int)) {
    for (bool progress = true; progress;) {
        FILE *table = fopen(path, "re");
        if (!table) return;
        progress = false;
        for (char row[512]; fgets(row, sizeof row, table);) {
            int id;
            unsigned creator;
            if (sscanf(row, format, &id, &creator) == 2 && creator == setting.user) progress |= remove_one(id) == 0;
        }
        fclose(table);
    }
}

/* As their creator, because a container's root may not remove another user's. */
static void remove_ipc_objects(void) {
    pid_t remover = fork();
    if (remover == 0) {
        if (seteuid(setting.user)) _exit(1);
        remove_listed("/proc/sysvipc/shm", "%*s %d %*s %*s %*s %*s %*s %*s %*s %u", remove_segment);
        remove_listed("/proc/sysvipc/msg", "%*s %d %*s %*s %*s %*s %*s %*s %*s %u", remove_queue);
        remove_listed("/proc/sysvipc/sem", "%*s %d %*s %*s %*s %*s %u", remove_semaphores);
        _exit(0);
    }
    int status;
    if (remover < 0 || waitpid(remover, &status, 0) < 0 || status != 0) fault("removing IPC objects");
}

void remove_strays(long options) {
    for (int i = 0; i < shared_folders.count; i++) empty_folder(shared_folders.items[i], setting.user);
    if (options & VAR_TMP && !setting.namespaces) empty_folder("/var/tmp", setting.user);
    if (!(options & IPC) || setting.namespaces) return;
    empty_folder("/dev/shm", setting.user);
    empty_folder("/dev/mqueue", setting.user);
    remove_ipc_objects();
}
#else
void find_shared_folders(void) {}
int wait_for_turn(void) { return -1; }
void remove_strays(long options) { (void)options; }
#endif
