/*
 * The numbers by which a 32-bit x86 program makes the calls that we name. Where one call has several, such as for wider
 * offsets, users or times, all are listed. The kernel's own header cannot be included beside the 64-bit one.
 */
#ifndef RUBRICATE_I386_H
#define RUBRICATE_I386_H

#define I386_add_key 286
#define I386_bind 361
#define I386_bpf 357
#define I386_chmod 15
#define I386_chown 182, 212
#define I386_connect 362
#define I386_fchmodat 306
#define I386_fchownat 298
#define I386_fcntl 55, 221
#define I386_fsetxattr 228
#define I386_futimesat 299
#define I386_io_uring_setup 425
#define I386_ioctl 54
#define I386_ioprio_set 289
#define I386_ipc 117
#define I386_keyctl 288
#define I386_kill 37
#define I386_lchown 16, 198
#define I386_lremovexattr 236
#define I386_lsetxattr 227
#define I386_memfd_create 356
#define I386_mq_open 277
#define I386_mq_unlink 278
#define I386_msgctl 402
#define I386_msgget 399
#define I386_msgrcv 401
#define I386_msgsnd 400
#define I386_perf_event_open 336
#define I386_pidfd_send_signal 424
#define I386_poll 168
#define I386_ppoll 309, 414
#define I386_prlimit64 340
#define I386_pselect6 308, 413
#define I386_removexattr 235
#define I386_request_key 287
#define I386_rt_sigqueueinfo 178
#define I386_rt_tgsigqueueinfo 335
#define I386_sched_setaffinity 241
#define I386_sched_setattr 351
#define I386_sched_setscheduler 156
#define I386_semctl 394
#define I386_semget 393
#define I386_semop /* only through ipc */
#define I386_semtimedop 420
#define I386_setns 346
#define I386_setpriority 97
#define I386_setsid 66
#define I386_setxattr 226
#define I386_shmat 397
#define I386_shmctl 396
#define I386_shmget 395
#define I386_socket 359
#define I386_socketcall 102
#define I386_socketpair 360
#define I386_tgkill 270
#define I386_tkill 238
#define I386_truncate 92, 193
#define I386_unshare 310
#define I386_userfaultfd 374
#define I386_utime 30
#define I386_utimensat 320, 412
#define I386_utimes 271
#define I386__newselect 142

#endif
