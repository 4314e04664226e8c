/* Every event of a log, in order: the scanner as the command uses it. The public scanner gives only
 * the events that have a status. core/reader/rules/README.md describes rules and templates. */
#ifndef CUERR_READER_EVENTS_H
#define CUERR_READER_EVENTS_H

#include <cuerr/cuerr.h>

#include <stdbool.h>

enum cuerr_role {
    CUERR_ROLE_CAUSE,      /* it can end a job by itself */
    CUERR_ROLE_SYMPTOM,    /* it follows from something earlier, or in another process */
    CUERR_ROLE_SURVIVABLE, /* the program goes on */
    CUERR_ROLE_NOTE,       /* it is no failure, and says something that is worth knowing */
    /* ../rules/jobs/README.md explains these, which the reader treats as it does a cause. */
    CUERR_ROLE_EXCEPTION,
    CUERR_ROLE_EXIT,
    CUERR_ROLE_MACHINE,
    CUERR_ROLE_ASIDE,
    CUERR_ROLE_RESTART,
};

enum cuerr_job_cause {
#define CAUSE(NAME, name) CUERR_CAUSE_##NAME,
#include "causes.def"
#undef CAUSE
};

struct cuerr_rule {
    const char *template;
    enum cuerr_role role;
    enum cuerr_job_cause cause;
};

/* A time as a log gives it. Parts of the date that it lacks are 0. */
struct cuerr_time {
    bool is_set;
    bool has_zone;
    int16_t zone; /* minutes east of UTC */
    int16_t year;
    int8_t month;
    int8_t day;
    int64_t microsecond; /* of the day */
};

/* What a line's record and prefixes say. What they do not say is -1, or "". */
struct cuerr_origin {
    int64_t rank;       /* in the job: [rank3], [1,3]<stderr> */
    int64_t task;       /* of srun -l: the rank, unless each task is a launcher */
    int64_t local_rank; /* on its host: [default3] */
    int64_t group_rank; /* in some group of ranks: [PG 1 Rank 3], TP3 */
    int64_t pid;
    int64_t gpu;    /* NCCL's device */
    int64_t uptime; /* the kernel's, in whole seconds */
    struct cuerr_time time;
    char host[64]; /* or the pod, or the container */
    char name[48]; /* of the process: kernel, RayTrainWorker, EngineCore_DP0 */
    char level[2]; /* the first letter of the log level, in upper case */
};

enum { CUERR_VALUES_CAPACITY = 768, CUERR_SAMPLE_DISTANCE = 1 << 17 };

/* A line with several statuses is an event for each. An event with neither a status nor a rule is
 * an ordinary line: one that cuerr_scanner_follow asked for, or the sample that is taken every
 * CUERR_SAMPLE_DISTANCE bytes. These show which processes there are, and which live on. */
struct cuerr_event {
    const cuerr_error *error;      /* the status, with its facts; or NULL. The caller frees it */
    const struct cuerr_rule *rule; /* the first of the caller's that the line matches, or NULL */
    bool is_captured;              /* the status is in cuerr's own text form */
    bool is_beside_message;        /* it is a key and a number, of a record that has a message */
    bool is_label;                 /* it is a record's whole value, under a key that is not known */
    uint64_t log_line;
    const char *text;    /* the line, as cuerr_scanner_next gives it */
    const char *message; /* the end of text that follows the prefixes */
    struct cuerr_origin origin;
    char values[CUERR_VALUES_CAPACITY]; /* of the holes: name, NUL, text, NUL, ..., NUL */
};

/* Returns what filled a hole, or "". A size is in bytes. */
const char *cuerr_event_value(const struct cuerr_event *event, const char *name);

/* Reads the time at the start of the text from `at` to `end`. Returns where it ends, or NULL. */
const char *cuerr_time_read(const char *at, const char *end, struct cuerr_time *time);

/* Returns what ../rules/keys.def says that a key holds, such as "message" or "time"; or NULL. */
const char *cuerr_key_member(const char *key);

/* Returns an index of the reader's own tables and these rules, or NULL if memory is short. Scanners
 * on any threads may share it. The rules must outlive it. Pass it to free. */
struct cuerr_index *cuerr_index_new(const struct cuerr_rule *rules, size_t count);

/* Returns a scanner to feed, finish and free as any other, or NULL if memory is short. */
cuerr_scanner *cuerr_scanner_with_index(const struct cuerr_index *index);

/* Returns the next event, which is good until the next call; or NULL if it needs more input. */
const struct cuerr_event *cuerr_scanner_event(cuerr_scanner *scanner);

/* Makes an event of each of the next `count` lines that it reads, but for empty ones. */
void cuerr_scanner_follow(cuerr_scanner *scanner, uint64_t count);

#endif
