/* Refuses the system calls that reach outside a run, or leave something behind it. */
#define _GNU_SOURCE
#include "launcher.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define ARCHITECTURE AUDIT_ARCH_X86_64
#elif defined(__aarch64__)
#define ARCHITECTURE AUDIT_ARCH_AARCH64
#else
#error "The sandbox supports x86-64 and AArch64"
#endif

/* Calls newer than some systems' headers. From 424 on, all architectures number them alike. */
enum { PIDFD_SEND_SIGNAL = 424, IO_URING_SETUP = 425, FIRST_UNREVIEWED = 447 };

#define ALLOW SECCOMP_RET_ALLOW
#define REFUSE (SECCOMP_RET_ERRNO | EPERM)

/* A call gets `answer` unless it passes every test. A test looks for the low half of an argument among `values`. */
struct test {
    int argument, count, values[8];
    bool must_differ;
};
struct rule {
    unsigned answer;
    int test_count;
    struct test tests[2];
};

static unsigned char rule_for[FIRST_UNREVIEWED]; /* 0: the call is allowed */
static struct rule rules[64];
static int rule_count;

static void add_rule(const int *calls, size_t count, struct rule rule) {
    rules[++rule_count] = rule;
    for (size_t i = 0; i < count; i++) rule_for[calls[i]] = rule_count;
}

static void refuse(const int *calls, size_t count) { add_rule(calls, count, (struct rule){.answer = REFUSE}); }
static void allow_if(int call, struct test test) { add_rule(&call, 1, (struct rule){REFUSE, 1, {test}}); }
static void allow_only(int call, int argument, int value) { allow_if(call, (struct test){argument, 1, {value}, false}); }

/* What Landlock leaves open to a run that shares the grader's user: files' attributes, and other processes. */
static void protect_shared_user(void) {
    const int calls[] = {
        SYS_truncate, SYS_fchownat, SYS_setxattr, SYS_lsetxattr, SYS_removexattr, SYS_lremovexattr,
        SYS_setpriority, SYS_ioprio_set,
#ifdef __x86_64__
        SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat,
#endif
    };
    refuse(calls, COUNT(calls));
    /* An attribute of its /tmp would outlast the run. `cp -p` does without them only on this answer. */
    add_rule((int[]){SYS_fsetxattr}, 1, (struct rule){.answer = SECCOMP_RET_ERRNO | ENOTSUP});
    allow_only(SYS_utimensat, 1, 0); /* without a path it acts on an open file */
    /* The linker makes its output executable by this one mode, which opens a file to nobody else. */
    allow_only(SYS_fchmodat, 2, 0700);
#ifdef __x86_64__
    allow_only(SYS_chmod, 1, 0700);
#endif
    const int on_itself[] = {SYS_prlimit64, SYS_sched_setaffinity, SYS_sched_setscheduler, SYS_sched_setattr};
    for (size_t i = 0; i < COUNT(on_itself); i++) allow_only(on_itself[i], 0, 0);
}

/* Before Linux 6.12 Landlock does not cover signals, so only the first process and its group can be named. */
static void keep_signals_inside(void) {
    const int senders[] = {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo};
    for (size_t i = 0; i < COUNT(senders); i++) allow_if(senders[i], (struct test){0, 3, {getpid(), -getpid(), 0}, false});
    allow_if(SYS_fcntl, (struct test){1, 2, {F_SETOWN, F_SETOWN_EX}, true});
    refuse((int[]){PIDFD_SEND_SIGNAL}, 1);
}

/* A connected pair reaches only itself. A pair of datagram sockets could still send to any address. */
static void allow_only_socket_pairs(void) {
    const int flags[] = {0, SOCK_CLOEXEC, SOCK_NONBLOCK, SOCK_CLOEXEC | SOCK_NONBLOCK};
    struct test types = {.argument = 1};
    for (size_t i = 0; i < COUNT(flags); i++) {
        types.values[types.count++] = SOCK_STREAM | flags[i];
        types.values[types.count++] = SOCK_SEQPACKET | flags[i];
    }
    add_rule((int[]){SYS_socketpair}, 1, (struct rule){REFUSE, 2, {{0, 1, {AF_UNIX}, false}, types}});
    refuse((int[]){SYS_socket, SYS_bind, SYS_connect}, 3);
}

static void choose_rules(long options) {
    const int calls[] = {
        IO_URING_SETUP,                                /* calls that no filter sees */
        SYS_unshare, SYS_setns,                        /* leaving the family */
        SYS_add_key, SYS_request_key, SYS_keyctl,      /* objects that outlive it */
        SYS_bpf, SYS_perf_event_open, SYS_userfaultfd, /* the usual ways into a kernel */
    };
    /* These outlive a run too, or hold memory that nobody counts. */
    const int ipc[] = {SYS_shmget, SYS_shmat, SYS_shmctl, SYS_msgget, SYS_msgsnd, SYS_msgrcv, SYS_msgctl, SYS_semget,
                       SYS_semop, SYS_semtimedop, SYS_semctl, SYS_mq_open, SYS_mq_unlink, SYS_memfd_create};
    refuse(calls, COUNT(calls));
    if (!(options & IPC)) refuse(ipc, COUNT(ipc));
    if (options & SOCKETS) {
        allow_if(SYS_socket, (struct test){0, 3, {AF_UNIX, AF_INET, AF_INET6}, false});
        allow_only(SYS_socketpair, 0, AF_UNIX);
    } else {
        allow_only_socket_pairs();
    }
    /* A new terminal needs a new session. Nothing needs to type into somebody else's. */
    if (options & TERMINAL) allow_if(SYS_ioctl, (struct test){1, 1, {TIOCSTI}, true});
    else refuse((int[]){SYS_setsid}, 1);
    if (!setting.user) protect_shared_user();
    if (!setting.user && setting.landlock < 6) keep_signals_inside();
}

static struct sock_filter program[512];
static unsigned short length;

static void load(unsigned offset) { program[length++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
static void answer(unsigned action) { program[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action); }
static void skip(unsigned test, unsigned value, int if_true, int if_false) {
    program[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, if_true, if_false);
}

static void write_rule(const struct rule *rule) {
    for (const struct test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        load(offsetof(struct seccomp_data, args) + 8 * test->argument);
        for (int i = 0, later = test->count - 1; i < test->count; i++, later--)
            skip(BPF_JEQ, test->values[i], later + !test->must_differ, !later && test->must_differ);
        answer(rule->answer);
    }
    answer(rule->test_count > 0 || !rule->answer ? ALLOW : rule->answer);
}

/*
 * A binary search among `count` ranges of calls that share a rule, known by their first calls. The kernel tries a new
 * filter on every call, and with a plain list that would be the dearest step of a run.
 */
static void write_search(const int *starts, int count) {
    if (count == 1) {
        write_rule(&rules[rule_for[*starts]]);
        return;
    }
    int half = count / 2, branch = length;
    skip(BPF_JGE, starts[half], 0, 0);
    write_search(starts, half);
    errno = E2BIG;
    if (length - branch - 1 > 255) fault("seccomp");
    program[branch].jt = length - branch - 1;
    write_search(starts + half, count - half);
}

void restrict_calls(long options) {
    /* An earlier child may have shared this memory. */
    memset(rule_for, 0, sizeof rule_for);
    rule_count = length = 0;
    choose_rules(options);
    int starts[FIRST_UNREVIEWED], ranges = 0;
    for (int call = 0; call < FIRST_UNREVIEWED; call++)
        if (call == 0 || rule_for[call] != rule_for[call - 1]) starts[ranges++] = call;

    load(offsetof(struct seccomp_data, arch));
    skip(BPF_JEQ, ARCHITECTURE, 1, 0);
    answer(REFUSE);
    load(offsetof(struct seccomp_data, nr));
    /* Later calls, and the x32 numbers, look absent: the C library then does without them. */
    skip(BPF_JGE, FIRST_UNREVIEWED, 0, 1);
    answer(SECCOMP_RET_ERRNO | ENOSYS);
    write_search(starts, ranges);

    struct sock_fprog filter = {length, program};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fault("seccomp");
}
#endif
