/* A dialogue runs on a terminal, as it did for the student, and a line is typed only when the program waits for one. */
#define _GNU_SOURCE
#include "i386.h"
#include "launcher.h"

#include <errno.h>

#ifdef __linux__
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/fsuid.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

struct terminal open_terminal(void) {
    const int flags = O_RDWR | O_NOCTTY | O_CLOEXEC;
    struct terminal terminal = {.keyboard = posix_openpt(flags | O_NONBLOCK)};
    if (terminal.keyboard < 0 || unlockpt(terminal.keyboard) ||
        ptsname_r(terminal.keyboard, terminal.path, sizeof terminal.path))
        fault("opening a terminal");
    terminal.program = open(terminal.path, flags);
    terminal.probe = open(terminal.path, flags | O_NONBLOCK);
    struct termios modes;
    if (terminal.program < 0 || terminal.probe < 0 || tcgetattr(terminal.program, &modes)) fault("opening a terminal");
    /* The output is then just what the program wrote. */
    modes.c_lflag &= ~ECHO;
    modes.c_oflag &= ~OPOST;
    modes.c_lflag |= NOFLSH; /* Ctrl-C would drop the output that we have yet to read */
    if (tcsetattr(terminal.program, TCSANOW, &modes)) fault("setting up a terminal");
    ioctl(terminal.program, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 80});
    return terminal;
}

/*
 * The leader stays behind, as the student's own shell did. As leader itself, a program could not call setpgid(), and
 * Ctrl-Z would stop nothing in its group. The leader is not confined, and so is as far out of reach as the launcher.
 */
void start_foreground_job(int *status) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    pid_t job = fork();
    if (job < 0) fault("fork");
    if (job == 0) {
        signal(SIGTTOU, SIG_IGN);
        if (setpgid(0, 0) || tcsetpgrp(STDIN_FILENO, getpid())) fault("the foreground job");
        signal(SIGTTOU, SIG_DFL);
        return;
    }
    for (int change;;) {
        if (waitpid(job, &change, WUNTRACED) < 0) {
            if (errno != EINTR) fault("waitpid");
        } else if (!WIFSTOPPED(change) || WSTOPSIG(change) == SIGTSTP) {
            /* Nobody would continue a suspended program, so the signal counts as its end. */
            *status = WIFSTOPPED(change) ? W_EXITCODE(0, SIGTSTP) : change;
            _exit(0);
        }
    }
}

/* A reader holds the terminal's lock while it is blocked, so even a read of nothing must then try again. */
static bool has_reader(const struct terminal *terminal) {
    char nothing;
    return read(terminal->probe, &nothing, 0) < 0 && errno == EAGAIN;
}

#ifdef __x86_64__
/* No 64-bit call that blocks has one of the 32-bit numbers. */
static const long SELECTS[] = {SYS_select, SYS_pselect6, I386__newselect, I386_pselect6};
static const long POLLS[] = {SYS_poll, SYS_ppoll, I386_poll, I386_ppoll};
#else
static const long SELECTS[] = {SYS_pselect6}, POLLS[] = {SYS_ppoll};
#endif

static bool is_among(long call, const long *calls, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (calls[i] == call) return true;
    return false;
}

/* `first` and `second` are the arguments of a call that the thread is blocked in. */
static bool watches_input(int memory, long call, unsigned long first, unsigned long second) {
    bool is_select = is_among(call, SELECTS, COUNT(SELECTS)), is_poll = is_among(call, POLLS, COUNT(POLLS));
    unsigned char readable;
    if (is_select) return first > 0 && pread(memory, &readable, 1, second) == 1 && readable & 1;
    struct pollfd entry;
    for (unsigned long i = 0; is_poll && i < second && i < 256; i++)
        if (pread(memory, &entry, sizeof entry, first + i * sizeof entry) > 0 && entry.fd == 0) return entry.events & POLLIN;
    return false;
}

/* Line editors and event loops wait in poll or select, which leaves no mark on the terminal. */
static bool polls_input(pid_t process, pid_t thread, const void *context) {
    const struct terminal *terminal = context;
    char path[64];
    struct stat input, ours;
    snprintf(path, sizeof path, "/proc/%d/fd/0", process);
    if (stat(path, &input) || fstat(terminal->probe, &ours) || input.st_rdev != ours.st_rdev) return false;

    long call;
    unsigned long first, second;
    snprintf(path, sizeof path, "/proc/%d/task/%d/syscall", process, thread);
    FILE *file = fopen(path, "re");
    if (!file) return false;
    bool is_blocked = fscanf(file, "%ld %lx %lx", &call, &first, &second) == 3;
    fclose(file);
    snprintf(path, sizeof path, "/proc/%d/mem", process);
    int memory = is_blocked ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (memory < 0) return false;
    bool watches = watches_input(memory, call, first, second);
    close(memory);
    return watches;
}

/* A container's root may not look into another user's process, but may do so as that user. */
static bool has_poller(const struct terminal *terminal) {
    if (setting.user) setfsgid(setting.user), setfsuid(setting.user);
    bool found = visit_threads(polls_input, terminal);
    if (setting.user) setfsuid(geteuid()), setfsgid(getegid());
    return found;
}

bool awaits_input(const struct terminal *terminal, bool thoroughly) {
    /* This also delivers what was typed and is still on its way. */
    if (poll(&(struct pollfd){terminal->probe, POLLIN, 0}, 1, 0) != 0) return false;
    if (!thoroughly && !has_reader(terminal)) return false;
    /* A reader that is still taking its line holds the lock too, and another thread may be about to print. */
    return !measure_family().runnable && (has_reader(terminal) || (thoroughly && has_poller(terminal)));
}
#else
struct terminal open_terminal(void) {
    errno = ENOSYS;
    fault("a dialogue needs Linux");
}

bool awaits_input(const struct terminal *terminal, bool thoroughly) {
    (void)terminal, (void)thoroughly;
    return false;
}

void start_foreground_job(int *status) { (void)status; }
#endif
