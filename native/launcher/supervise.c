/* The launcher's side of a run: it collects the output, types a dialogue's lines, and keeps the limits. */
#define _GNU_SOURCE
#include "launcher.h"

#include <ctype.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/syscall.h>
#endif

enum { TICK_MS = 20, DIALOGUE_TICK_MS = 1, STACKS_MS = 500, SMALL_OUTPUT = 256 << 10 };
/* A signal is typed after this many quiet ticks, or once a program that never rests has used one in so many parts of its time. */
enum { QUIET_TICKS = 3, BUSY_PARTS = 10 };
static const char END_OF_INPUT[] = "\4";

struct stream {
    int source;
    bool ended;
    char *bytes;
    long length;
};

struct run {
    const struct job *job;
    struct stream streams[2];
    struct terminal terminal;
    int typed, status;
    struct usage used;
    int *job_status; /* of a dialogue's program, shared with its session's leader */
    /* Since the last thing that was typed. */
    struct turn {
        long read, visible, first_cpu_ms;
        int quiet_ticks;
    } turn;
};

static long now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* Reads what is waiting, up to one byte past the limit. */
static void collect(struct run *run) {
    long most = run->job->output_bytes;
    for (struct stream *stream = run->streams; stream < run->streams + 2; stream++) {
        while (!stream->ended && stream->length <= most) {
            ssize_t count = read(stream->source, stream->bytes + stream->length, most + 1 - stream->length);
            if (count < 0) break;
            stream->ended = count == 0;
            stream->length += count;
        }
    }
}

static const char *limit_passed(const struct run *run, struct usage used) {
    const struct job *job = run->job;
    if (run->streams[0].length > job->output_bytes || run->streams[1].length > job->output_bytes) return "output";
    if (used.memory_kb > job->memory_kb) return "memory";
    if (used.cpu_ms > job->cpu_ms) return "cpu";
    return NULL;
}

static bool has_ended(struct run *run) {
    struct rusage used;
    if (wait4(family.session, &run->status, WNOHANG, &used) != family.session) return false;
#ifdef __APPLE__
    used.ru_maxrss /= 1024;
#endif
    long seconds = used.ru_utime.tv_sec + used.ru_stime.tv_sec;
    long microseconds = used.ru_utime.tv_usec + used.ru_stime.tv_usec;
    if (run->job_status && run->status == 0) run->status = *run->job_status;
    run->used = (struct usage){.cpu_ms = seconds * 1000 + microseconds / 1000, .memory_kb = used.ru_maxrss};
    return true;
}

/* Such an entry is a key, and then the number of visible characters that are expected before it. */
static bool is_signal(const char *entry) { return entry[0] && isdigit(entry[1]) && !strchr(entry, '\n'); }

/* A signal is also for a program that sleeps, waits for a child or spins. Asked at each tick. */
static bool awaits_signal(struct run *run, struct usage used) {
    const struct list *entries = &run->job->typed;
    if (run->typed == entries->count || !is_signal(entries->items[run->typed])) return false;
    struct turn *turn = &run->turn;
    const struct stream *output = &run->streams[0];
    for (; turn->read < output->length; turn->read++) turn->visible += !!isgraph((unsigned char)output->bytes[turn->read]);
    if (turn->first_cpu_ms < 0) turn->first_cpu_ms = used.cpu_ms;
    if (turn->visible < atol(entries->items[run->typed] + 1)) return false;
    turn->quiet_ticks = used.runnable || used.awaits_disk ? 0 : turn->quiet_ticks + 1;
    return turn->quiet_ticks >= QUIET_TICKS || used.cpu_ms - turn->first_cpu_ms > run->job->cpu_ms / BUSY_PARTS;
}

/* Notes how much had been printed, and types the next line. Returns false where there is none. */
static bool answer(struct run *run) {
    const struct list *lines = &run->job->typed;
    if (run->typed < lines->count) {
        char mark[24];
        collect(run);
        send_field('m', mark, snprintf(mark, sizeof mark, "%ld", run->streams[0].length));
        run->typed++;
        run->turn = (struct turn){.read = run->streams[0].length, .first_cpu_ms = -1};
    } else if (lines->count == 0 || strcmp(lines->items[lines->count - 1], END_OF_INPUT)) {
        return false;
    }
    /* A terminal's input ends for one read only, so a last END_OF_INPUT is typed again and again. */
    const char *line = lines->items[run->typed - 1];
    if (write(run->terminal.keyboard, line, is_signal(line) ? 1 : strlen(line)) < 0) fault("typing");
    return true;
}

static void wait_for_news(struct run *run, int milliseconds) {
    struct pollfd watched[] = {{run->streams[0].ended ? -1 : run->streams[0].source, POLLIN, 0},
                               {run->streams[1].ended ? -1 : run->streams[1].source, POLLIN, 0},
                               {child_ended, POLLIN, 0},
                               {STDIN_FILENO, POLLHUP, 0}};
    poll(watched, COUNT(watched), milliseconds);
    for (char signals[64]; watched[2].revents && read(child_ended, signals, sizeof signals) == sizeof signals;) continue;
    if (watched[3].revents) cancelled = 1;
    if (watched[0].revents || watched[1].revents) collect(run);
}

/* Returns why the command must be stopped, or NULL once it has ended. */
static const char *supervise(struct run *run) {
    const struct job *job = run->job;
    bool is_dialogue = job->options & DIALOGUE;
    long started = now_ms(), measured = started, runnable_ms = 0;
    struct usage used = {0};
    for (;;) {
        wait_for_news(run, is_dialogue ? DIALOGUE_TICK_MS : TICK_MS);
        if (has_ended(run)) return NULL;
        if (cancelled) return "cancelled";

        long now = now_ms();
        bool is_tick = now - measured >= TICK_MS;
        if (is_tick) {
            used = measure_family();
            if (used.runnable) runnable_ms += now - measured;
            measured = now;
        }
        const char *passed = limit_passed(run, used);
        if (passed) return passed;
        bool is_our_turn = is_dialogue && (awaits_input(&run->terminal, is_tick) || (is_tick && awaits_signal(run, used)));
        if (is_our_turn && !answer(run)) return "waiting";
        if (job->stuck_ms && now - started - runnable_ms > job->stuck_ms) return "wall";
        if (now - started > job->wall_ms) return runnable_ms - used.cpu_ms > job->wall_ms / 4 ? "starved" : "wall";
    }
}

/* native/preload/preload.c answers this signal with the thread's stack. Without it, the signal does nothing. */
static bool ask_for_stack(pid_t process, pid_t thread, const void *context) {
    (void)context;
#ifdef __linux__
    syscall(SYS_tgkill, process, thread, SIGURG);
#endif
    return false;
}

static void gather_stacks(struct run *run) {
    visit_threads(ask_for_stack, NULL);
    long started = now_ms();
    do wait_for_news(run, TICK_MS);
    while (now_ms() - started < STACKS_MS || (measure_family().runnable && now_ms() - started < 4 * STACKS_MS));
}

/*
 * vfork() saves copying the launcher. But its child is charged for the most memory that the launcher has ever held, so
 * after one large output it is fork() again. So it is for a dialogue, whose first process executes nothing.
 */
static bool has_been_large;

static pid_t fork_command(const struct job *job, const int streams[3], const char *terminal, int *job_status) {
#ifdef __linux__
    pid_t child = has_been_large || terminal ? fork() : vfork();
#else
    pid_t child = fork();
#endif
    if (child == 0) start_command(job, streams, terminal, job_status);
    if (child < 0) fault("fork");
    return child;
}

static void start(struct run *run) {
    const struct job *job = run->job;
    bool is_dialogue = job->options & DIALOGUE;
    int out[2], err[2];
    open_pipe(err);
    if (is_dialogue) {
        run->terminal = open_terminal();
        out[0] = run->terminal.keyboard, out[1] = run->terminal.program;
        run->job_status = mmap(NULL, sizeof(int), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
        if (run->job_status == MAP_FAILED) fault("memory");
    } else {
        open_pipe(out);
    }
    int streams[] = {is_dialogue ? out[1] : job->input, out[1], job->options & ONE_STREAM ? out[1] : err[1]};
    pid_t child = fork_command(job, streams, is_dialogue ? run->terminal.path : NULL, run->job_status);
    family = (struct family){child, setting.unconfined || job->options & TERMINAL};
    close(out[1]), close(err[1]);
    /* Mapped and not allocated, so that the memory is gone before the next child is forked. */
    for (int i = 0; i < 2; i++) {
        char *bytes = mmap(NULL, job->output_bytes + 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
        if (bytes == MAP_FAILED) fault("memory");
        run->streams[i] = (struct stream){.source = i ? err[0] : out[0], .bytes = bytes};
    }
}

char *run_job(const struct job *job) {
    struct run run = {.job = job};
    start(&run);
    const char *ending = supervise(&run);
    if (ending && job->stuck_ms && !strcmp(ending, "wall")) gather_stacks(&run);
    if (ending) kill(family.session, SIGKILL);
    bool is_over = end_family();
    errno = EBUSY;
    if (!is_over) fault("ending its processes");

    collect(&run);
    for (int i = 0; i < 2; i++) {
        send_field(i ? 'e' : 'o', run.streams[i].bytes, run.streams[i].length);
        has_been_large |= run.streams[i].length > SMALL_OUTPUT;
        munmap(run.streams[i].bytes, job->output_bytes + 1);
        close(run.streams[i].source);
    }
    if (job->options & DIALOGUE) close(run.terminal.probe), munmap(run.job_status, sizeof(int));

    bool signalled = WIFSIGNALED(run.status);
    if (!ending) ending = limit_passed(&run, run.used);
    if (!ending && signalled && WTERMSIG(run.status) == SIGXFSZ) ending = "output";
    if (!ending) ending = signalled ? "signal" : "exit";
    char *report;
    if (asprintf(&report, "{\"ending\":\"%s\",\"code\":%d,\"cpu_ms\":%ld,\"memory_kb\":%ld}", ending,
                 signalled ? WTERMSIG(run.status) : WEXITSTATUS(run.status), run.used.cpu_ms, run.used.memory_kb) < 0)
        fault("memory");
    return report;
}
