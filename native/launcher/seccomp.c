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

#define REFUSE (SECCOMP_RET_ERRNO | EPERM)

static struct sock_filter program[512];
static unsigned short length;

static void load(unsigned offset) { program[length++] = (struct sock_filter)BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }
static void answer(unsigned action) { program[length++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, action); }
static void skip(unsigned test, unsigned value, int if_true, int if_false) {
    program[length++] = (struct sock_filter)BPF_JUMP(BPF_JMP | test | BPF_K, value, if_true, if_false);
}

static void refuse(const int *calls, size_t count) {
    for (size_t i = 0; i < count; i++) skip(BPF_JEQ, calls[i], count - 1 - i, i == count - 1);
    answer(REFUSE);
}

/* Answers `listed` where the low half of the argument is one of `values`, and the opposite elsewhere. */
static void decide(int call, int argument, const int *values, int count, unsigned listed) {
    skip(BPF_JEQ, call, 0, count + 3);
    load(offsetof(struct seccomp_data, args) + 8 * argument);
    for (int i = 0; i < count; i++) skip(BPF_JEQ, values[i], count - i, 0);
    answer(listed == REFUSE ? SECCOMP_RET_ALLOW : REFUSE);
    answer(listed);
}

static void allow_only(int call, int argument, int value) { decide(call, argument, &value, 1, SECCOMP_RET_ALLOW); }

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
    skip(BPF_JEQ, SYS_fsetxattr, 0, 1);
    answer(SECCOMP_RET_ERRNO | ENOTSUP);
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
    const int own[] = {getpid(), -getpid(), 0};
    const int senders[] = {SYS_kill, SYS_tkill, SYS_tgkill, SYS_rt_sigqueueinfo, SYS_rt_tgsigqueueinfo};
    for (size_t i = 0; i < COUNT(senders); i++) decide(senders[i], 0, own, COUNT(own), SECCOMP_RET_ALLOW);
    decide(SYS_fcntl, 1, (int[]){F_SETOWN, F_SETOWN_EX}, 2, REFUSE);
    refuse((int[]){PIDFD_SEND_SIGNAL}, 1);
}

/* A connected pair reaches only itself. A pair of datagram sockets could still send to any address. */
static void allow_only_socket_pairs(void) {
    refuse((int[]){SYS_socket, SYS_bind, SYS_connect}, 3);
    skip(BPF_JEQ, SYS_socketpair, 0, 8);
    load(offsetof(struct seccomp_data, args));
    skip(BPF_JEQ, AF_UNIX, 0, 4);
    load(offsetof(struct seccomp_data, args) + 8);
    program[length++] = (struct sock_filter)BPF_STMT(BPF_ALU | BPF_AND | BPF_K, ~(SOCK_CLOEXEC | SOCK_NONBLOCK));
    skip(BPF_JEQ, SOCK_STREAM, 2, 0);
    skip(BPF_JEQ, SOCK_SEQPACKET, 1, 0);
    answer(REFUSE);
    answer(SECCOMP_RET_ALLOW);
}

static void allow_sockets(void) {
    decide(SYS_socket, 0, (int[]){AF_UNIX, AF_INET, AF_INET6}, 3, SECCOMP_RET_ALLOW);
    allow_only(SYS_socketpair, 0, AF_UNIX);
}

void restrict_calls(long options) {
    load(offsetof(struct seccomp_data, arch));
    skip(BPF_JEQ, ARCHITECTURE, 1, 0);
    answer(REFUSE);
    load(offsetof(struct seccomp_data, nr));
    /* Later calls, and the x32 numbers, look absent: the C library then does without them. */
    skip(BPF_JGE, FIRST_UNREVIEWED, 0, 1);
    answer(SECCOMP_RET_ERRNO | ENOSYS);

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
    if (options & SOCKETS) allow_sockets();
    else allow_only_socket_pairs();
    /* A new terminal needs a new session. Nothing needs to type into somebody else's. */
    if (options & TERMINAL) decide(SYS_ioctl, 1, (int[]){TIOCSTI}, 1, REFUSE);
    else refuse((int[]){SYS_setsid}, 1);
    if (!setting.user) protect_shared_user();
    if (!setting.user && setting.landlock < 6) keep_signals_inside();
    answer(SECCOMP_RET_ALLOW);

    struct sock_fprog filter = {length, program};
    if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) fault("seccomp");
}
#endif
