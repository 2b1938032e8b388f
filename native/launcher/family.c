/* Measures and ends a run's processes, which all share its session. */
#define _GNU_SOURCE
#include "launcher.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#ifdef __linux__
struct member {
    pid_t pid;
    char state;
    long group, cpu_ticks, threads, pages;
};

static bool read_stat(const char *path, struct member *member) {
    char line[1024];
    FILE *file = fopen(path, "re");
    if (!file) return false;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);
    /* The program chooses its own name, which may hold brackets: the fields follow the last one. */
    const char *fields = strrchr(line, ')');
    long ticks[4];
    if (!fields || sscanf(fields, ") %c %*s %ld %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld %*s %*s %*s %ld",
                          &member->state, &member->group, &ticks[0], &ticks[1], &ticks[2], &ticks[3],
                          &member->threads, &member->pages) != 8)
        return false;
    member->cpu_ticks = ticks[0] + ticks[1] + ticks[2] + ticks[3];
    return true;
}

static bool next_member(DIR *processes, pid_t session, struct member *member) {
    for (struct dirent *entry; (entry = readdir(processes));) {
        char path[64];
        member->pid = atoi(entry->d_name);
        if (member->pid <= 0 || getsid(member->pid) != session) continue;
        snprintf(path, sizeof path, "/proc/%d/stat", member->pid);
        if (read_stat(path, member)) return true;
    }
    return false;
}

/* A process's own entry describes its first thread, which may be waiting for the others, or gone. */
static void include_threads(struct member *member) {
    char path[320];
    snprintf(path, sizeof path, "/proc/%d/task", member->pid);
    DIR *threads = opendir(path);
    if (!threads) return;
    for (struct dirent *entry; (entry = readdir(threads));) {
        struct member thread;
        snprintf(path, sizeof path, "/proc/%d/task/%s/stat", member->pid, entry->d_name);
        if (entry->d_name[0] == '.' || !read_stat(path, &thread)) continue;
        if (thread.state == 'R') member->state = 'R';
        if (thread.pages > member->pages) member->pages = thread.pages;
    }
    closedir(threads);
}

struct usage measure_family(pid_t session) {
    struct usage used = {0};
    DIR *processes = opendir("/proc");
    if (!processes) return used;
    for (struct member member; next_member(processes, session, &member);) {
        if (member.threads > 1) include_threads(&member);
        used.cpu_ms += member.cpu_ticks * 1000 / sysconf(_SC_CLK_TCK);
        used.memory_kb += member.pages * (sysconf(_SC_PAGESIZE) / 1024);
        used.runnable |= member.state == 'R';
    }
    closedir(processes);
    return used;
}

/* Returns whether any member was still alive. Killing a whole group cannot be outrun by fork(). */
static bool kill_members(pid_t session) {
    bool alive = false;
    DIR *processes = opendir("/proc");
    if (!processes) fault("/proc");
    for (struct member member; next_member(processes, session, &member);) {
        if (member.group > 1) kill(-member.group, SIGKILL);
        kill(member.pid, SIGKILL);
        alive |= member.state != 'Z';
    }
    closedir(processes);
    return alive;
}
#else
struct usage measure_family(pid_t session) {
    (void)session;
    return (struct usage){0};
}

static bool kill_members(pid_t session) {
    kill(-session, SIGKILL);
    return false;
}
#endif

static bool any_child_left(void) {
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0) continue;
    return reaped == 0;
}

void end_family(pid_t session) {
    /* Bounded, because without containment a descendant may have left the session. */
    enum { ROUNDS = 2000, PAUSE_US = 1000 };
    /* The dead are reaped last: until then they fill the process limit, and the living cannot fork. */
    for (int round = 0; round < ROUNDS && any_child_left(); round++)
        do usleep(PAUSE_US);
        while (kill_members(session) && ++round < ROUNDS);
}
