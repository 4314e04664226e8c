/* What is kept of a job's logs: the lines that bear on its failure, here called clues.
 *
 * read.c takes each log through the reader, after export.c has joined any records that are spread
 * over lines. meaning.c, shape.c, topic.c and subject.c say what one line means, and passage.c what
 * several do. digest.c keeps the clues, and steps.c counts the work after each. Over all the logs,
 * standing.c sets aside what the job went on from, and ties.c tells which clues are of one process.
 *
 * From there on nothing changes. first.c finds the first failure, and cause.c corrects it by what
 * weigh.c, machine.c and waits.c know. verdict.c and consequences.c put that into words. */
#ifndef CUERR_TRIAGE_JOB_H
#define CUERR_TRIAGE_JOB_H

#include "events.h"
#include "triage.h"

/* What tells processes apart. A HOST is a hash of its name, and a BUS the GPU's PCI address. */
enum trait { RANK, LOCAL_RANK, TASK, GROUP_RANK, PID, HOST, GPU, BUS, TRAIT_COUNT };
enum { NOT_KNOWN = -1 };

/* How much it takes to believe that a process survived a line. */
enum firmness {
    PRINTED,   /* a message */
    AT_IMPORT, /* an exception for a module, which programs often do without */
    RAISED,    /* an exception, which something may have caught */
    FINAL,     /* a death, or a fault that ends the use of the GPU */
};

enum standing {
    STANDS,
    DOUBTFUL, /* the job went on a little, or started again */
    SURVIVED,
};

/* What a rank says of the collective that it waits in. `group` and `operation` are hashes. */
struct wait {
    int64_t group;
    int64_t sequence;
    int64_t operation;
    int64_t elements;
    int64_t enqueued;
    bool is_pending; /* it has started more than it has completed */
    int64_t culprit;
};

struct clue {
    const struct log *log;
    uint64_t line;      /* a record of an export counts as one */
    uint64_t file_line; /* as an editor counts */
    uint64_t number;    /* counts up through its log */
    char *text;
    char *host; /* as this line names it, or NULL */
    const cuerr_error *status;
    int64_t who[TRAIT_COUNT];
    enum cuerr_role role;
    enum cuerr_job_cause cause;
    enum firmness firmness;
    enum standing standing;
    bool is_dated;            /* by its own line */
    bool is_reported_at_once; /* the next line with a time is a launcher's report of an exit */
    bool is_vague;            /* its cause may hide another */
    bool is_guessed;          /* its cause is likely, and not stated */
    bool mentions_gpu;        /* an ordinary exception that may still be about the GPU */
    bool is_wrapper;          /* an exception that may only pass another on */
    bool has_reached_main;    /* an exception whose traceback starts in Python's main program */
    bool is_of_old_attempt;   /* the job started again after it */
    bool has_job_pid;         /* a MACHINE clue that names one of the job's processes */
    bool has_job_gpu;         /* or one of its GPUs */
    bool is_stopped;          /* the launcher stopped its process */
    bool is_forced;           /* and may have used SIGKILL */
    bool has_lost_peer;       /* its process had complained of another before */
    int signal;               /* that ended the process, or 0 */
    char reason[48];          /* the exception's type, the signal's name, or a rule's few words */
    struct cuerr_time after;  /* it was written between these two times, which may be equal */
    struct cuerr_time before;
    int64_t uptime;
    struct wait wait;
    struct clue *next; /* in its log */
};

/* How the times of a log's lines run, each beside that of the line before. */
struct time_order {
    uint64_t lines;
    uint64_t dated;
    uint64_t later;
    uint64_t earlier;
};

struct log {
    struct log_file file;
    struct clue *clues;
    size_t clue_count;
    uint64_t dropped_lines;
    bool has_text;
    bool is_dump;
    bool is_of_program;          /* and not only the machine's */
    bool has_machine_lines;      /* the kernel's, the system log's or a dump's */
    bool has_finished;           /* its program says that it has done its work */
    bool has_calm_end;           /* after its last trouble, a line that no dying program writes */
    bool merges_repeats;         /* as Ray does, so a rank's silence proves nothing */
    uint64_t last_step_line;     /* or 0 */
    uint64_t restart_line;       /* where its last attempt starts, or 0 */
    const struct clue *incident; /* the MACHINE clue that is likeliest to be of this job, or NULL */
    int64_t world;               /* the number of ranks, or 0 */
    struct time_order order;
    struct cuerr_time last_time;
    struct cuerr_time last_progress;
    char trouble[160];
};

struct job {
    struct log *logs; /* by path, whatever the order of the arguments */
    size_t log_count;
    struct clue **clues; /* by log, and then by line */
    size_t clue_count;
    bool has_finished;
    bool gpus_are_known; /* by their buses */
    struct cuerr_time last_progress;
};

/* for (EACH_CLUE(job, clue)) */
#define EACH_CLUE(job, clue)                                                                       \
    struct clue *const *clue##_at = (job)->clues, *(clue);                                         \
    clue##_at < (job)->clues + (job)->clue_count && ((clue) = *clue##_at);                         \
    clue##_at++

/* Returns a hash that is never negative. */
static inline int64_t hash_of(int64_t seed, const void *bytes, size_t size)
{
    uint64_t hash = (uint64_t)seed ^ UINT64_C(0xCBF29CE484222325);
    for (size_t index = 0; index < size; index++) {
        // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): it loses track of an integer's bytes
        hash = (hash ^ ((const unsigned char *)bytes)[index]) * UINT64_C(0x100000001B3);
    }
    return (int64_t)((hash ^ hash >> 32) & INT64_MAX);
}

/* A process said that another was late, out of reach or gone. */
static inline bool is_complaint(const struct clue *clue)
{
    return clue->role == CUERR_ROLE_SYMPTOM && clue->cause != CUERR_CAUSE_KILLED;
}

/* The launcher's SIGTERM to a process, or that process's end by it. */
static inline bool is_stop(const struct clue *clue)
{
    return clue->is_stopped && clue->role == CUERR_ROLE_SYMPTOM && !is_complaint(clue);
}

/* A death by a signal that no launcher sends. */
static inline bool is_crash(const struct clue *clue)
{
    return clue->role == CUERR_ROLE_EXIT && clue->signal &&
           (clue->cause == CUERR_CAUSE_NOT_GPU || clue->cause == CUERR_CAUSE_SHARED_MEMORY);
}

static inline bool is_timeout(const struct clue *clue)
{
    return clue->role == CUERR_ROLE_SYMPTOM && clue->cause == CUERR_CAUSE_HANG;
}

/* The line could end a job by itself. */
static inline bool is_failure(const struct clue *clue)
{
    return clue->role == CUERR_ROLE_CAUSE || clue->role == CUERR_ROLE_EXCEPTION;
}

/* Libraries also report such a failure as a healthy program closes. */
static inline bool is_slight(const struct clue *clue)
{
    return clue->cause == CUERR_CAUSE_BAD_CALL || clue->cause == CUERR_CAUSE_UNKNOWN;
}

/* The line shows that the job is in trouble. */
static inline bool is_trouble(const struct clue *clue)
{
    return is_failure(clue) || clue->role == CUERR_ROLE_SYMPTOM || clue->role == CUERR_ROLE_EXIT;
}

#endif
