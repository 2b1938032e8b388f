/*
 * Linked into mutant schemata: one program that holds many mutants (src/mutation/schemata.ts). Before main
 * starts, it forks once for each mutant that the plan lists, and prints how each run went. A run is bounded by a count
 * of steps, which is the same on every machine, so an endless loop costs a fraction of a millisecond.
 */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_FILES = 16, BACKSTOP_SECONDS = 5, CUT_SHORT = -1 };

int rubricate_mutant;

static long most_steps, most_bytes;
static struct {
    long steps;
    char reached[];
} *shared;

void rubricate_at(int site) {
    if (!shared) return;
    shared->reached[site] = 1;
    if (++shared->steps > most_steps) _exit(1);
}

/* Waiting changes no answer, and every mutant would wait. */
__attribute__((weak)) unsigned sleep(unsigned seconds) { return 0; }
__attribute__((weak)) int usleep(useconds_t microseconds) { return 0; }

/* Without stdio, whose state the next mutant would inherit. */
static void put(const void *bytes, long length) {
    for (long done = 0, count; done < length; done += count)
        if ((count = write(STDOUT_FILENO, (const char *)bytes + done, length - done)) <= 0) _exit(1);
}

static void put_number(long number) { put(&(double){number}, sizeof(double)); }

static void put_bytes(const void *bytes, long length) {
    put_number(length);
    put(bytes, length);
}

static long read_and_close(int source, char *bytes) {
    long length = 0;
    for (long count; length < most_bytes && (count = read(source, bytes + length, most_bytes - length)) > 0;) length += count;
    close(source);
    return length;
}

/* Before every other constructor, the test harness's too, so that each mutant starts afresh. */
__attribute__((constructor(100))) static void run_each_mutant(void) {
    static char names[MOST_FILES][256];
    int sites, files, count;
    FILE *plan = fopen(".rubricate-plan", "r");
    /* Then the program runs once, as it is, as when a suite lists its tests. */
    if (!plan) return;
    if (fscanf(plan, "%ld %ld %d %d %d", &most_steps, &most_bytes, &sites, &files, &count) != 5) _exit(1);
    int *mutants = calloc(count, sizeof *mutants);
    for (int i = 0; i < count; i++) fscanf(plan, "%d", &mutants[i]);
    if (files > MOST_FILES) _exit(1);
    for (int i = 0; i < files; i++) fscanf(plan, " %255[^\n]", names[i]);
    char *bytes = mmap(NULL, most_bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    shared = mmap(NULL, sizeof *shared + sites, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);

    for (int i = 0; i < count; i++) {
        int output[2], status;
        rubricate_mutant = mutants[i];
        memset(shared, 0, sizeof *shared + sites);
        lseek(STDIN_FILENO, 0, SEEK_SET);
        for (int file = 0; file < files; file++) unlink(names[file]);
        pid_t child = pipe(output) < 0 ? -1 : fork();
        if (child < 0) _exit(1);
        if (child == 0) {
            dup2(output[1], STDOUT_FILENO);
            close(output[0]), close(output[1]);
            alarm(BACKSTOP_SECONDS);
            return;
        }
        close(output[1]);
        /* A mutant that prints too much then dies of the closed pipe. */
        long length = read_and_close(output[0], bytes);
        waitpid(child, &status, 0);
        int ended = WIFEXITED(status) && shared->steps <= most_steps && length < most_bytes;
        put_number(ended ? WEXITSTATUS(status) : CUT_SHORT);
        put_number(shared->steps);
        put_bytes(shared->reached, rubricate_mutant == 0 ? sites : 0);
        put_bytes(bytes, length);
        for (int file = 0; file < files; file++) {
            int source = open(names[file], O_RDONLY | O_NONBLOCK);
            put_bytes(bytes, source < 0 ? -1 : read_and_close(source, bytes));
        }
    }
    _exit(0);
}
