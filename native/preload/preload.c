/*
 * Loaded into a run that needs it, so that ordinary code works inside the sandbox. It guards nothing: a program that
 * does without it only fails sooner. RUBRICATE_PRELOAD holds the words that switch its parts on.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <limits.h>
#include <link.h>
#include <locale.h>
#include <netinet/in.h>
#include <pwd.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define NEXT(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum { TICK = 62, BUSY_TICK_NS = 20000000, IDLE_TICK_NS = 100000000 };

static bool reuses_ports, has_utf8, is_debugged;
/* Looked up early, since signal handlers call it. */
static __typeof__(&kill) next_kill;

/* AddressSanitizer otherwise refuses to start behind another library. */
const char *__asan_default_options(void) { return "verify_asan_link_order=0"; }

/* glibc's own ignores TMPDIR, and Landlock hides /tmp. */
FILE *tmpfile(void) {
    char path[PATH_MAX];
    const char *folder = getenv("TMPDIR");
    snprintf(path, sizeof path, "%s/tmpfileXXXXXX", folder ? folder : ".");
    int file = mkstemp(path);
    if (file < 0) return NULL;
    unlink(path);
    return fdopen(file, "w+");
}

FILE *tmpfile64(void) { return tmpfile(); }

#ifdef __i386__
/* The C library makes these two through socketcall(), where the filter cannot see their arguments, and so refuses them. */
int socket(int domain, int type, int protocol) { return syscall(SYS_socket, domain, type, protocol); }
#define PAIR(...) syscall(SYS_socketpair, __VA_ARGS__)
#else
#define PAIR NEXT(socketpair)
#endif

/* The filter refuses a datagram pair, which could send to any socket on the machine. This kind keeps messages apart too. */
int socketpair(int domain, int type, int protocol, int ends[2]) {
    const int flags = type & (SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (PAIR(domain, type, protocol, ends) == 0) return 0;
    return type == (SOCK_DGRAM | flags) ? PAIR(domain, SOCK_SEQPACKET | flags, protocol, ends) : -1;
}

/* On a shared network, an earlier run's closed connections would hold the port for a minute. */
int bind(int handle, __CONST_SOCKADDR_ARG address, socklen_t length) {
    int protocol = 0;
    if (reuses_ports) getsockopt(handle, SOL_SOCKET, SO_PROTOCOL, &protocol, &(socklen_t){sizeof protocol});
    if (protocol == IPPROTO_TCP) setsockopt(handle, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    return NEXT(bind)(handle, address, length);
}

/* The user that root gives a run has no entry, and a shell's prompt counts on one. */
struct passwd *getpwuid(uid_t user) {
    static struct passwd own;
    struct passwd *found = NEXT(getpwuid)(user);
    if (found || user != getuid()) return found;
    char *home = getenv("HOME");
    own = (struct passwd){"student", "x", user, getgid(), "", home ? home : "/", "/bin/sh"};
    return &own;
}

/* Few machines have a locale such as en_US.UTF-8, and what a program wants of it is mostly the encoding. */
static bool has_stand_in(const char *name) { return has_utf8 && name && (strcasestr(name, ".utf-8") || strcasestr(name, ".utf8")); }

char *setlocale(int category, const char *name) {
    char *chosen = NEXT(setlocale)(category, name);
    return chosen || !has_stand_in(name) ? chosen : NEXT(setlocale)(category, "C.UTF-8");
}

/* C++ calls it by its second name. */
locale_t newlocale(int categories, const char *name, locale_t base) {
    locale_t made = NEXT(newlocale)(categories, name, base);
    return made || !has_stand_in(name) ? made : NEXT(newlocale)(categories, "C.UTF-8", base);
}

locale_t __newlocale(int categories, const char *name, locale_t base) { return newlocale(categories, name, base); }

/* The C library's own functions: ThreadSanitizer's would hold a signal back until the thread moves again. */
static struct {
    __typeof__(&backtrace) backtrace;
    __typeof__(&snprintf) snprintf;
} real;

/* One line, which src/faults/deadlocks.ts reads: addresses in the program, and names in libraries. */
static void print_stack(int number) {
    (void)number;
    void *frames[24];
    char line[2048] = "\nRubricate: a thread is at";
    int count = real.backtrace(frames, sizeof frames / sizeof *frames), length = strlen(line);
    for (int i = 0; i < count; i++) {
        Dl_info info;
        struct link_map *module;
        /* A frame holds the address after its call. */
        char *call = (char *)frames[i] - 1;
        if (!dladdr1(call, &info, (void **)&module, RTLD_DL_LINKMAP)) continue;
        if (!module->l_name[0]) length += real.snprintf(line + length, 64, " %p", call - module->l_addr);
        else if (info.dli_sname) length += real.snprintf(line + length, 64, " %.60s", info.dli_sname);
    }
    line[length++] = '\n';
    syscall(SYS_write, STDERR_FILENO, line, length);
    /* Returning would cut a sleep short, and the program would move on. */
    for (;;) syscall(SYS_ppoll, NULL, 0, NULL, NULL, 0);
}

static void print_stacks_on_request(void) {
    void *libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD), *frame;
    if (!libc) return;
    real.backtrace = dlsym(libc, "backtrace");
    real.snprintf = dlsym(libc, "snprintf");
    real.backtrace(&frame, 1); /* its first call loads a library, which a signal handler must not */
    ((__typeof__(&sigaction))dlsym(libc, "sigaction"))(SIGURG, &(struct sigaction){.sa_handler = print_stack}, NULL);
}

/* Under gdb, output must leave while the line that printed it still runs. The second name is std::ios::sync_with_stdio. */
int setvbuf(FILE *stream, char *buffer, int mode, size_t size) {
    return is_debugged && stream == stdout ? 0 : NEXT(setvbuf)(stream, buffer, mode, size);
}

bool _ZNSt8ios_base15sync_with_stdioEb(bool wanted) {
    bool (*next)(bool) = NEXT(_ZNSt8ios_base15sync_with_stdioEb);
    return is_debugged || !next || next(wanted);
}

static void signal_self(clockid_t clock, int number, long after, long every) {
    int timer;
    syscall(SYS_timer_create, clock, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number}, &timer);
    syscall(SYS_timer_settime, timer, 0, (long[]){0, every, 0, after}, NULL);
}

/* To try ptrace, gdb has a child stop itself. Where only a run's first process may be named in a signal, a timer does that. */
int kill(pid_t process, int number) {
    int result = (next_kill ? next_kill : NEXT(kill))(process, number);
    if (result == 0 || number != SIGSTOP || process != getpid() || strcmp(program_invocation_short_name, "gdb")) return result;
    signal_self(CLOCK_MONOTONIC, SIGSTOP, 1, 0);
    usleep(100000);
    return 0;
}

__attribute__((constructor)) static void start(void) {
    next_kill = NEXT(kill);
    const char *parts = getenv("RUBRICATE_PRELOAD");
    if (!parts) return;
    reuses_ports = strstr(parts, "ports");
    has_utf8 = strstr(parts, "utf8");
    if (strstr(parts, "unbuffered")) setvbuf(stdout, NULL, _IONBF, 0);
    if (strstr(parts, "stacks")) print_stacks_on_request();
    is_debugged = getenv("RUBRICATE_DEBUGGED");
    /* No gdb would stand between the signal and a program that this one starts. */
    unsetenv("RUBRICATE_DEBUGGED");
    if (!is_debugged) return;
    /* gdb takes this signal, and the program never sees it. It is native/gdb/session.py's chance to look at the clock. */
    signal_self(CLOCK_PROCESS_CPUTIME_ID, TICK, BUSY_TICK_NS, BUSY_TICK_NS);
    signal_self(CLOCK_MONOTONIC, TICK, IDLE_TICK_NS, IDLE_TICK_NS);
}
