/*
 * Refuses the system calls that reach outside a run, or leave something behind it. On x86-64 any program can also make
 * 32-bit calls, which have other numbers, so each rule names its calls in both.
 */
#define _GNU_SOURCE
#include "i386.h"
#include "launcher.h"

#ifdef __linux__
#include <errno.h>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/net.h>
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
#ifndef SYS_io_uring_setup
#define SYS_pidfd_send_signal 424
#define SYS_io_uring_setup 425
#endif
enum { FIRST_UNREVIEWED = 447 };

/* 0 stands for no number. */
struct call {
    int native, on_i386[2];
};
#define CALL(name) ((struct call){SYS_##name, {I386_##name}})
#define I386_CALL(name) ((struct call){0, {I386_##name}})

#define ALLOW SECCOMP_RET_ALLOW
#define REFUSE (SECCOMP_RET_ERRNO | EPERM)

/* A call gets `answer` unless it passes every test. A test looks for one half of an argument among `values`. */
struct test {
    int argument, count, values[8];
    bool must_differ, high_half;
};
struct rule {
    unsigned answer;
    int test_count;
    struct test tests[2];
};

/* By a call's number. 0: the call is allowed. */
static struct {
    unsigned char native[FIRST_UNREVIEWED], on_i386[FIRST_UNREVIEWED];
} rule_for;
static struct rule rules[64];
static int rule_count;

static void add_rule(const struct call *calls, size_t count, struct rule rule) {
    rules[++rule_count] = rule;
    for (const struct call *call = calls; call < calls + count; call++) {
        if (call->native) rule_for.native[call->native] = rule_count;
        for (size_t i = 0; i < COUNT(call->on_i386) && call->on_i386[i]; i++) rule_for.on_i386[call->on_i386[i]] = rule_count;
    }
}

static void refuse(const struct call *calls, size_t count) { add_rule(calls, count, (struct rule){.answer = REFUSE}); }
static void allow_if(struct call call, struct test test) { add_rule(&call, 1, (struct rule){REFUSE, 1, {test}}); }
static void allow_only(struct call call, int argument, int value) { allow_if(call, (struct test){argument, 1, {value}, false}); }

/* What Landlock leaves open to a run that shares the grader's user: files' attributes, and other processes. */
static void protect_shared_user(void) {
    const struct call calls[] = {
        CALL(truncate), CALL(fchownat), CALL(setxattr), CALL(lsetxattr), CALL(removexattr), CALL(lremovexattr),
        CALL(setpriority), CALL(ioprio_set),
#ifdef __x86_64__
        CALL(chown), CALL(lchown), CALL(utime), CALL(utimes), CALL(futimesat),
#endif
    };
    refuse(calls, COUNT(calls));
    /* An attribute of its /tmp would outlast the run. `cp -p` does without them only on this answer. */
    add_rule(&CALL(fsetxattr), 1, (struct rule){.answer = SECCOMP_RET_ERRNO | ENOTSUP});
    /* Without a path it acts on an open file. */
    add_rule(&CALL(utimensat), 1, (struct rule){REFUSE, 2, {{1, 1, {0}}, {1, 1, {0}, .high_half = true}}});
    /* The linker makes its output executable by this one mode, which opens a file to nobody else. */
    allow_only(CALL(fchmodat), 2, 0700);
#ifdef __x86_64__
    allow_only(CALL(chmod), 1, 0700);
#endif
    const struct call on_itself[] = {CALL(prlimit64), CALL(sched_setaffinity), CALL(sched_setscheduler), CALL(sched_setattr)};
    for (size_t i = 0; i < COUNT(on_itself); i++) allow_only(on_itself[i], 0, 0);
}

/* Before Linux 6.12 Landlock does not cover signals, so only the first process and its group can be named. */
static void keep_signals_inside(void) {
    const struct call senders[] = {CALL(kill), CALL(tkill), CALL(tgkill), CALL(rt_sigqueueinfo), CALL(rt_tgsigqueueinfo)};
    for (size_t i = 0; i < COUNT(senders); i++) allow_if(senders[i], (struct test){0, 3, {getpid(), -getpid(), 0}, false});
    allow_if(CALL(fcntl), (struct test){1, 2, {F_SETOWN, F_SETOWN_EX}, true});
    refuse(&CALL(pidfd_send_signal), 1);
}

/* A connected pair reaches only itself. A pair of datagram sockets could still send to any address. */
static void allow_only_socket_pairs(void) {
    const int flags[] = {0, SOCK_CLOEXEC, SOCK_NONBLOCK, SOCK_CLOEXEC | SOCK_NONBLOCK};
    struct test types = {.argument = 1};
    for (size_t i = 0; i < COUNT(flags); i++) {
        types.values[types.count++] = SOCK_STREAM | flags[i];
        types.values[types.count++] = SOCK_SEQPACKET | flags[i];
    }
    add_rule(&CALL(socketpair), 1, (struct rule){REFUSE, 2, {{0, 1, {AF_UNIX}, false}, types}});
    refuse((struct call[]){CALL(socket), CALL(bind), CALL(connect)}, 3);
    allow_if(I386_CALL(socketcall), (struct test){0, 4, {SYS_SOCKET, SYS_SOCKETPAIR, SYS_BIND, SYS_CONNECT}, true});
}

static void choose_rules(long options) {
    const struct call calls[] = {
        CALL(io_uring_setup),                                /* calls that no filter sees */
        CALL(unshare), CALL(setns),                          /* leaving the family */
        CALL(add_key), CALL(request_key), CALL(keyctl),      /* objects that outlive it */
        CALL(bpf), CALL(perf_event_open), CALL(userfaultfd), /* the usual ways into a kernel */
    };
    /* These outlive a run too, or hold memory that nobody counts. */
    const struct call ipc[] = {
        CALL(shmget), CALL(shmat), CALL(shmctl), CALL(msgget), CALL(msgsnd), CALL(msgrcv), CALL(msgctl), CALL(semget),
        CALL(semop), CALL(semtimedop), CALL(semctl), CALL(mq_open), CALL(mq_unlink), CALL(memfd_create), I386_CALL(ipc),
    };
    refuse(calls, COUNT(calls));
    if (!(options & IPC)) refuse(ipc, COUNT(ipc));
    if (options & SOCKETS) {
        allow_if(CALL(socket), (struct test){0, 3, {AF_UNIX, AF_INET, AF_INET6}, false});
        allow_only(CALL(socketpair), 0, AF_UNIX);
        /* Its arguments lie in memory, where no filter can look. native/preload makes these two calls directly. */
        allow_if(I386_CALL(socketcall), (struct test){0, 2, {SYS_SOCKET, SYS_SOCKETPAIR}, true});
    } else {
        allow_only_socket_pairs();
    }
    /* A new terminal needs a new session. Nothing needs to type into somebody else's. */
    if (options & TERMINAL) allow_if(CALL(ioctl), (struct test){1, 1, {TIOCSTI}, true});
    else refuse(&CALL(setsid), 1);
    if (!setting.user) protect_shared_user();
    if (!setting.user && setting.landlock < 6) keep_signals_inside();
}

static struct sock_filter program[1024];
static unsigned short length;

static void load(unsigned offset) { program[length++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
static void answer(unsigned action) { program[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action); }
static void skip(unsigned test, unsigned value, int if_true, int if_false) {
    program[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, if_true, if_false);
}

static void write_rule(const struct rule *rule) {
    for (const struct test *test = rule->tests; test < rule->tests + rule->test_count; test++) {
        load(offsetof(struct seccomp_data, args) + 8 * test->argument + 4 * test->high_half);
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
static void write_search(const unsigned char *rule_of, const int *starts, int count) {
    if (count == 1) {
        write_rule(&rules[rule_of[*starts]]);
        return;
    }
    int half = count / 2, branch = length;
    skip(BPF_JGE, starts[half], 0, 0);
    write_search(rule_of, starts, half);
    errno = E2BIG;
    if (length - branch - 1 > 255) fault("seccomp");
    program[branch].jt = length - branch - 1;
    write_search(rule_of, starts + half, count - half);
}

/* A call of another architecture goes on to what is written next. */
static void write_architecture(unsigned architecture, const unsigned char *rule_of) {
    int starts[FIRST_UNREVIEWED], ranges = 0;
    for (int call = 0; call < FIRST_UNREVIEWED; call++)
        if (call == 0 || rule_of[call] != rule_of[call - 1]) starts[ranges++] = call;

    skip(BPF_JEQ, architecture, 1, 0);
    int past = length;
    skip(BPF_JA, 0, 0, 0);
    load(offsetof(struct seccomp_data, nr));
    /* Later calls, and the x32 numbers, look absent: the C library then does without them. */
    skip(BPF_JGE, FIRST_UNREVIEWED, 0, 1);
    answer(SECCOMP_RET_ERRNO | ENOSYS);
    write_search(rule_of, starts, ranges);
    program[past].k = length - past - 1;
}

void restrict_calls(long options) {
    /* An earlier child may have shared this memory. */
    memset(&rule_for, 0, sizeof rule_for);
    rule_count = length = 0;
    choose_rules(options);

    load(offsetof(struct seccomp_data, arch));
    write_architecture(ARCHITECTURE, rule_for.native);
#ifdef __x86_64__
    write_architecture(AUDIT_ARCH_I386, rule_for.on_i386);
#endif
    answer(REFUSE);

    struct sock_fprog filter = {length, program};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fault("seccomp");
}
#endif
