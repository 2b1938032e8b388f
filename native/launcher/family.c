/* Measures and ends a run's processes, which all share its session unless it may have terminals of its own. */
#define _GNU_SOURCE
#include "launcher.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct family family;

#ifdef __linux__
struct member {
    pid_t pid, parent;
    char state;
    long group, cpu_ticks, threads, started, pages;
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
    if (!fields || sscanf(fields, ") %c %d %ld %*s %*s %*s %*s %*s %*s %*s %*s %ld %ld %ld %ld %*s %*s %ld %*s %ld %*s %ld",
                          &member->state, &member->parent, &member->group, &ticks[0], &ticks[1], &ticks[2], &ticks[3],
                          &member->threads, &member->started, &member->pages) != 10)
        return false;
    member->cpu_ticks = ticks[0] + ticks[1] + ticks[2] + ticks[3];
    return true;
}

static bool read_process(pid_t pid, struct member *member) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    member->pid = pid;
    return read_stat(path, member);
}

/* Orphans come to the launcher, so no descendant leaves its tree. This is much slower than asking for the session. */
static bool descends_from_launcher(pid_t pid) {
    static struct member launcher;
    if (!launcher.pid && !read_process(getpid(), &launcher)) return false;
    for (struct member step; read_process(pid, &step) && step.started >= launcher.started; pid = step.parent)
        if (step.parent == launcher.pid) return true;
    return false;
}

static bool next_member(DIR *processes, struct member *member) {
    for (struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = atoi(entry->d_name);
        if (pid <= 0) continue;
        bool belongs = getsid(pid) == family.session || (family.may_leave_session && descends_from_launcher(pid));
        if (belongs && read_process(pid, member)) return true;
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

struct usage measure_family(void) {
    struct usage used = {0};
    DIR *processes = opendir("/proc");
    if (!processes) return used;
    for (struct member member; next_member(processes, &member);) {
        if (member.threads > 1) include_threads(&member);
        used.cpu_ms += member.cpu_ticks * 1000 / sysconf(_SC_CLK_TCK);
        used.memory_kb += member.pages * (sysconf(_SC_PAGESIZE) / 1024);
        used.runnable |= member.state == 'R';
        used.awaits_disk |= member.state == 'D';
    }
    closedir(processes);
    return used;
}

bool visit_threads(bool (*visit)(pid_t, pid_t, const void *), const void *context) {
    bool found = false;
    DIR *processes = opendir("/proc");
    if (!processes) return false;
    for (struct member member; !found && next_member(processes, &member);) {
        char path[64];
        snprintf(path, sizeof path, "/proc/%d/task", member.pid);
        DIR *threads = opendir(path);
        if (!threads) continue;
        for (struct dirent *entry; !found && (entry = readdir(threads));)
            found = entry->d_name[0] != '.' && visit(member.pid, atoi(entry->d_name), context);
        closedir(threads);
    }
    closedir(processes);
    return found;
}

/* Returns whether any member was still alive. Killing a whole group cannot be outrun by fork(). */
static bool kill_members(void) {
    bool alive = false;
    DIR *processes = opendir("/proc");
    if (!processes) fault("/proc");
    for (struct member member; next_member(processes, &member);) {
        /* A child that has only just been forked is still in the launcher's group. */
        if (member.group > 1 && member.group != getpgrp()) kill(-member.group, SIGKILL);
        kill(member.pid, SIGKILL);
        alive |= member.state != 'Z';
    }
    closedir(processes);
    return alive;
}
#else
struct usage measure_family(void) { return (struct usage){0}; }

bool visit_threads(bool (*visit)(pid_t, pid_t, const void *), const void *context) {
    (void)visit, (void)context;
    return false;
}

static bool kill_members(void) {
    kill(-family.session, SIGKILL);
    return false;
}
#endif

static bool any_child_left(void) {
    pid_t reaped;
    while ((reaped = waitpid(-1, NULL, WNOHANG)) > 0) continue;
    return reaped == 0;
}

/* Returns whether all are gone. */
bool end_family(void) {
    /* Bounded, because a process can be stuck in the kernel. */
    enum { ROUNDS = 10000, PAUSE_US = 1000 };
    /* The dead are reaped last: until then they fill the process limit, and the living cannot fork. */
    for (int round = 0; round < ROUNDS && any_child_left(); round++)
        do usleep(PAUSE_US);
        while (kill_members() && ++round < ROUNDS);
    family.session = 0;
    return !any_child_left();
}
