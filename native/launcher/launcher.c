/*
 * Runs one untrusted command within limits, and reports how it ended.
 *
 * Theory of operation
 *
 * Gradescope gives us root, perhaps an old kernel, and neither namespaces nor cgroups. So the
 * launcher forks, and the child gives up everything before it executes the command: it starts a
 * session, takes rlimits, becomes a user that no other run has (as root), loses sight of all but the
 * system's files and its own folder (with Landlock), and takes a seccomp filter. The filter refuses
 * setsid(), which makes the session an inescapable name for every descendant.
 *
 * The parent stays out of the child's reach. It collects the output, and at each tick adds up the
 * session's CPU time and resident memory. Resident memory is the measure because sanitizers reserve
 * terabytes of address space. When the command ends or passes a limit, the parent kills the session,
 * removes what it left in shared folders, and only then passes the output on.
 *
 * The report is one JSON object on descriptor 3, which the command never holds. "fault" means that
 * the sandbox failed and nothing is known about the command; "starved" that the wall clock ran out
 * while the command was mostly waiting for a CPU.
 */
#define _GNU_SOURCE
#include "launcher.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/personality.h>
#include <sys/prctl.h>
#endif

enum { REPORT = 3, TICK_MS = 20, MAX_SHARED = 64, STACK_BYTES = 8 << 20, OPEN_FILES = 256 };

struct job {
    const char *folder, *stdin_path, *shared[MAX_SHARED];
    long cpu_ms, wall_ms, memory_kb, output_bytes, processes;
    int shared_count;
    bool unconfined;
    uid_t user; /* 0: the run keeps the launcher's own user */
    char **command;
};

struct stream {
    int ends[2];
    char *bytes;
    long length;
};

static int wake_up[2];
static volatile sig_atomic_t cancelled;

void fault(const char *what) {
    dprintf(REPORT, "{\"ending\":\"fault\",\"cause\":\"%s: %s\"}\n", what, strerror(errno));
    _exit(1);
}

static struct job parse_job(int argc, char **argv) {
    struct job job = {0};
    for (int option; (option = getopt(argc, argv, "d:i:c:w:m:o:p:s:uv")) != -1;) {
        if (option == 'd') job.folder = optarg;
        if (option == 'i') job.stdin_path = optarg;
        if (option == 'c') job.cpu_ms = atol(optarg);
        if (option == 'w') job.wall_ms = atol(optarg);
        if (option == 'm') job.memory_kb = atol(optarg);
        if (option == 'o') job.output_bytes = atol(optarg);
        if (option == 'p') job.processes = atol(optarg);
        if (option == 's' && job.shared_count < MAX_SHARED) job.shared[job.shared_count++] = optarg;
        if (option == 'u') job.unconfined = true;
        if (option == 'v') exit(printf("%d\n", landlock_version()) < 0);
    }
    job.command = argv + optind;
    errno = EINVAL;
    if (!job.folder || !job.stdin_path || !job.command[0]) fault("arguments");
    return job;
}

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static struct usage usage_of_reaped(void) {
    struct rusage used;
    getrusage(RUSAGE_CHILDREN, &used);
#ifdef __APPLE__
    used.ru_maxrss /= 1024;
#endif
    long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    long microseconds = used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    return (struct usage){.cpu_ms = seconds * 1000 + microseconds / 1000, .memory_kb = used.ru_maxrss};
}

static void limit(int resource, rlim_t wanted) {
    struct rlimit bounds;
    if (getrlimit(resource, &bounds)) fault("getrlimit");
    if (wanted < bounds.rlim_max) bounds.rlim_max = wanted;
    bounds.rlim_cur = bounds.rlim_max;
    if (setrlimit(resource, &bounds)) fault("setrlimit");
}

static void open_pipe(int ends[2]) {
    if (pipe(ends)) fault("pipe");
    fcntl(ends[0], F_SETFL, O_NONBLOCK);
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

#ifdef __linux__
static long tasks_on_host(void) {
    long tasks = 0;
    FILE *load = fopen("/proc/loadavg", "re");
    if (!load || fscanf(load, "%*s %*s %*s %*d/%ld", &tasks) != 1) fault("/proc/loadavg");
    fclose(load);
    return tasks;
}

static void confine(const struct job *job) {
    /* If memory runs out between two ticks, the kernel should pick this process and not the grader. */
    FILE *oom = fopen("/proc/self/oom_score_adj", "we");
    if (oom) fputs("1000", oom), fclose(oom);
    /* Fixed addresses make undefined behaviour repeat, and keep older sanitizers from looping. */
    personality(ADDR_NO_RANDOMIZE);
    if (job->unconfined) return;

    /* The kernel counts processes by user, so a shared user needs room for those it already has. */
    limit(RLIMIT_NPROC, job->processes + (job->user ? 0 : tasks_on_host()));
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)) fault("no new privileges");
    int landlock = landlock_version();
    if (!landlock && !job->user) fault("neither root nor Landlock");
    if (landlock) restrict_files(job->folder, job->stdin_path);
    if (job->user) become(job->user);
    restrict_calls(!job->user, landlock >= 6);
}
#else
static void confine(const struct job *job) {
    errno = ENOSYS;
    if (!job->unconfined) fault("containment needs Linux");
}
#endif

static _Noreturn void start_command(const struct job *job, const struct stream streams[2]) {
    if (setsid() < 0) fault("setsid");
    if (chdir(job->folder)) fault("work folder");
    int input = open(job->stdin_path, O_RDONLY | O_CLOEXEC);
    if (input < 0 || dup2(input, 0) < 0) fault("standard input");
    if (dup2(streams[0].ends[1], 1) < 0 || dup2(streams[1].ends[1], 2) < 0) fault("standard output");
    /* Lets the program open /dev/stdin and its kin. */
    for (int fd = 0; job->user && fd < 3; fd++)
        if (fchown(fd, job->user, job->user)) fault("fchown");

    umask(077);
    limit(RLIMIT_CORE, 0);
    limit(RLIMIT_STACK, STACK_BYTES);
    limit(RLIMIT_NOFILE, OPEN_FILES);
    limit(RLIMIT_FSIZE, job->output_bytes);
    limit(RLIMIT_CPU, job->cpu_ms / 1000 + 2); /* a backstop: the parent keeps the exact limit */
    confine(job);
    execvp(job->command[0], job->command);
    fault("cannot start it");
}

/* Reads what is waiting, up to one byte past the limit. */
static void collect(struct stream *stream, long most) {
    while (stream->ends[0] >= 0 && stream->length <= most) {
        ssize_t count = read(stream->ends[0], stream->bytes + stream->length, most + 1 - stream->length);
        if (count < 0) return;
        if (count == 0) stream->ends[0] = -1;
        stream->length += count;
    }
}

static const char *limit_passed(const struct job *job, struct usage used, const struct stream streams[2]) {
    if (streams[0].length > job->output_bytes || streams[1].length > job->output_bytes) return "output";
    if (used.memory_kb > job->memory_kb) return "memory";
    if (used.cpu_ms > job->cpu_ms) return "cpu";
    return NULL;
}

/* Returns why the command must be stopped, or NULL once it has ended and `status` is set. */
static const char *supervise(const struct job *job, pid_t child, struct stream streams[2], int *status) {
    long started = now_ms(), measured = started, runnable_ms = 0;
    struct usage used = {0};
    for (;;) {
        struct pollfd watched[] = {
            {streams[0].ends[0], POLLIN, 0}, {streams[1].ends[0], POLLIN, 0}, {wake_up[0], POLLIN, 0}};
        poll(watched, 3, TICK_MS);
        for (char signals[64]; read(wake_up[0], signals, sizeof signals) > 0;) continue;
        for (int i = 0; i < 2; i++) collect(&streams[i], job->output_bytes);
        if (waitpid(child, status, WNOHANG) == child) return NULL;
        if (cancelled) return "cancelled";

        long now = now_ms();
        if (now - measured >= TICK_MS) {
            used = measure_family(child);
            if (used.runnable) runnable_ms += now - measured;
            measured = now;
        }
        const char *passed = limit_passed(job, used, streams);
        if (passed) return passed;
        if (now - started > job->wall_ms) return runnable_ms - used.cpu_ms > job->wall_ms / 4 ? "starved" : "wall";
    }
}

static void on_signal(int number) {
    int saved = errno;
    if (number != SIGCHLD) cancelled = 1;
    ssize_t ignored = write(wake_up[1], "", 1);
    (void)ignored;
    errno = saved;
}

static void watch_signals(void) {
    open_pipe(wake_up);
    fcntl(wake_up[1], F_SETFL, O_NONBLOCK);
    const int numbers[] = {SIGCHLD, SIGTERM, SIGINT, SIGHUP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) sigaction(numbers[i], &action, NULL);
#ifdef __linux__
    /* Orphans become ours to reap, and a grader that is killed takes its runs with it. */
    if (prctl(PR_SET_CHILD_SUBREAPER, 1) || prctl(PR_SET_PDEATHSIG, SIGTERM)) fault("prctl");
#endif
}

int main(int argc, char **argv) {
    struct job job = parse_job(argc, argv);
    fcntl(REPORT, F_SETFD, FD_CLOEXEC);
    watch_signals();
    if (geteuid() == 0 && !job.unconfined) {
        job.user = claim_user();
        hand_over(job.folder, job.user);
    }
    struct stream streams[2] = {0};
    for (int i = 0; i < 2; i++) {
        open_pipe(streams[i].ends);
        if (!(streams[i].bytes = malloc(job.output_bytes + 1))) fault("malloc");
    }

    pid_t child = fork();
    if (child < 0) fault("fork");
    if (child == 0) start_command(&job, streams);
    for (int i = 0; i < 2; i++) close(streams[i].ends[1]);

    int status = 0;
    const char *ending = supervise(&job, child, streams, &status);
    struct usage used = usage_of_reaped();
    if (ending) kill(child, SIGKILL);
    end_family(child);
    if (job.user) {
        /* The user's number is free for another run as soon as we exit. */
        if (chown(job.folder, 0, 0) || chmod(job.folder, 0700)) fault("taking back the work folder");
        for (int i = 0; i < job.shared_count; i++) remove_files_of(job.user, job.shared[i]);
    }

    for (int i = 0; i < 2; i++) {
        collect(&streams[i], job.output_bytes);
        fwrite(streams[i].bytes, 1, streams[i].length, i ? stderr : stdout);
    }
    if (!ending) ending = limit_passed(&job, used, streams);
    if (!ending && WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ) ending = "output";
    if (!ending) ending = WIFSIGNALED(status) ? "signal" : "exit";
    int code = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
    dprintf(REPORT, "{\"ending\":\"%s\",\"code\":%d,\"cpu_ms\":%ld,\"memory_kb\":%ld}\n", ending, code, used.cpu_ms,
            used.memory_kb);
    return 0;
}
