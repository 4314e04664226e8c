#include "ties.h"

#include "ascii.h"
#include "order.h"
#include "subject.h"
#include "table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BIT(trait) (1U << (trait))
enum { IN_ONE_LOG = BIT(TRAIT_COUNT), ALL_TRAITS = IN_ONE_LOG - 1 };
enum { PLACE = BIT(RANK) | BIT(LOCAL_RANK) | BIT(TASK) | BIT(HOST) };

/* Clues that agree in a key are of one process, unless they disagree in a veto. The surest keys
 * come first. */
static const struct tie {
    unsigned key;
    unsigned veto;
    unsigned shared;
} ties[] = {
    {BIT(PID) | BIT(HOST), 0, ALL_TRAITS},
    {BIT(PID) | IN_ONE_LOG, PLACE, ALL_TRAITS},
    {BIT(PID), PLACE, ALL_TRAITS},
    {BIT(RANK), 0, ALL_TRAITS},
    {BIT(LOCAL_RANK) | BIT(HOST), BIT(RANK), ALL_TRAITS},
    {BIT(LOCAL_RANK) | BIT(TASK), BIT(RANK), ALL_TRAITS},
    {BIT(LOCAL_RANK) | IN_ONE_LOG, PLACE | BIT(PID), ALL_TRAITS},
    {BIT(LOCAL_RANK), PLACE | BIT(PID), ALL_TRAITS},
    {BIT(BUS) | BIT(HOST), PLACE, ALL_TRAITS & ~BIT(PID)},
    {BIT(BUS), PLACE, ALL_TRAITS & ~BIT(PID)},
    {BIT(TASK), 0, BIT(HOST)},
};

struct member {
    int64_t key;
    size_t index; /* in the job */
};

static int compare_members(const void *left, const void *right)
{
    const struct member *one = left;
    const struct member *other = right;
    return one->key != other->key ? (one->key > other->key) - (one->key < other->key)
                                  : (one->index > other->index) - (one->index < other->index);
}

/* Lists the clues that have all of a key's traits, with equal keys together. Returns how many. */
static size_t group_by(const struct job *job, unsigned key, struct member *members)
{
    size_t count = 0;
    for (size_t index = 0; index < job->clue_count; index++) {
        const struct clue *clue = job->clues[index];
        /* Each attempt has new pids. */
        int64_t values[TRAIT_COUNT + 2] = {[TRAIT_COUNT] = clue->is_of_old_attempt,
                                           key & IN_ONE_LOG ? clue->log - job->logs : 0};
        bool is_whole = true;
        for (size_t trait = 0; trait < TRAIT_COUNT; trait++) {
            values[trait] = key & BIT(trait) ? clue->who[trait] : 0;
            is_whole &= values[trait] != NOT_KNOWN;
        }
        if (is_whole) {
            members[count++] = (struct member){hash_of(0, values, sizeof values), index};
        }
    }
    qsort(members, count, sizeof *members, compare_members);
    return count;
}

/* A complaint that reached the main program, and then an exit code: the process ended there. The
 * work that seemed to follow was output that came late, as through torchrun's --tee. */
static void restore_last_words(const struct job *job, const struct member *group, size_t count)
{
    struct clue *last = NULL;
    for (size_t index = 0; index < count; index++) {
        struct clue *clue = job->clues[group[index].index];
        if (is_complaint(clue) || is_failure(clue)) {
            last = is_complaint(clue) && clue->has_reached_main ? clue : NULL;
        } else if (last && !last->is_of_old_attempt && clue->role == CUERR_ROLE_EXIT &&
                   clue->standing == STANDS && !clue->signal && precedes(last, clue)) {
            last->standing = STANDS;
        }
    }
}

/* Notes what one process's clues, in order, say of each other. */
static void mark_process(const struct job *job, const struct member *group, size_t count,
                         unsigned key)
{
    const struct clue *stop = NULL;
    bool is_stopped = false;
    bool is_forced = false;
    bool is_of_job = false;
    for (size_t index = 0; index < count; index++) {
        const struct clue *clue = job->clues[group[index].index];
        if (is_stop(clue)) {
            stop = earlier(stop, clue);
        }
        is_stopped |= clue->is_stopped;
        is_forced |= clue->is_forced;
        is_of_job |= clue->role != CUERR_ROLE_MACHINE && clue->log->is_of_program;
    }
    const struct clue *complaint = NULL;
    for (size_t index = 0; index < count; index++) {
        const struct clue *clue = job->clues[group[index].index];
        if (is_complaint(clue) && clue->standing == STANDS &&
            (!complaint || precedes(clue, complaint))) {
            complaint = clue;
        }
    }
    for (size_t index = 0; index < count; index++) {
        struct clue *clue = job->clues[group[index].index];
        /* A launcher also stops a process that has crashed, and is still writing its core. */
        clue->is_stopped |= is_stopped && !(stop && is_crash(clue) && precedes(clue, stop));
        clue->is_forced |= is_forced;
        clue->has_job_pid |= is_of_job && key & BIT(PID);
        clue->has_lost_peer |= complaint && (clue->role == CUERR_ROLE_EXIT || clue->signal ||
                                             precedes(complaint, clue));
    }
}

static void share(const struct job *job, const struct member *group, size_t count, struct tie tie)
{
    int64_t who[TRAIT_COUNT];
    unsigned disputed = 0;
    for (size_t trait = 0; trait < TRAIT_COUNT; trait++) {
        who[trait] = NOT_KNOWN;
        for (size_t index = 0; index < count; index++) {
            const int64_t value = job->clues[group[index].index]->who[trait];
            disputed |= value != NOT_KNOWN && who[trait] != NOT_KNOWN && value != who[trait]
                            ? BIT(trait)
                            : 0;
            who[trait] = value != NOT_KNOWN ? value : who[trait];
        }
    }
    if (disputed & tie.veto) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        struct clue *clue = job->clues[group[index].index];
        /* A pid is the job's only if the kernel's own line has it. */
        const unsigned shared =
            tie.shared & ~disputed & ~(clue->role == CUERR_ROLE_MACHINE ? BIT(PID) : 0);
        for (size_t trait = 0; trait < TRAIT_COUNT; trait++) {
            clue->who[trait] = clue->who[trait] == NOT_KNOWN && shared & BIT(trait)
                                   ? who[trait]
                                   : clue->who[trait];
        }
    }
    if (tie.key & (BIT(PID) | BIT(RANK))) {
        restore_last_words(job, group, count);
        mark_process(job, group, count, tie.key);
    }
}

static void apply_ties(const struct job *job, struct member *members)
{
    for (size_t row = 0; row < sizeof ties / sizeof ties[0]; row++) {
        const size_t count = group_by(job, ties[row].key, members);
        for (size_t first = 0, end = 0; first < count; first = end) {
            while (end < count && members[end].key == members[first].key) {
                end++;
            }
            share(job, members + first, end - first, ties[row]);
        }
    }
}

static bool has_several(const struct job *job, enum trait trait)
{
    const struct clue *first = NULL;
    for (EACH_CLUE(job, clue)) {
        if (clue->role != CUERR_ROLE_MACHINE && clue->who[trait] != NOT_KNOWN) {
            first = first ? first : clue;
            if (differ_in(first, clue, trait)) {
                return true;
            }
        }
    }
    return false;
}

/* A task, a local rank or a rank in a group is the rank itself, if nothing shows otherwise. */
static void take_as_rank(const struct job *job, enum trait trait)
{
    enum { MOST_GPUS_IN_A_HOST = 8 };
    bool is_rank = trait != LOCAL_RANK || (!has_several(job, HOST) && !has_several(job, TASK));
    for (EACH_CLUE(job, clue)) {
        const int64_t *who = clue->who;
        const bool is_launcher =
            who[LOCAL_RANK] != NOT_KNOWN || (clue->is_stopped && who[PID] != NOT_KNOWN);
        is_rank &= who[RANK] == NOT_KNOWN || who[trait] == NOT_KNOWN || who[RANK] == who[trait];
        is_rank &= trait != TASK || !is_launcher;
        is_rank &= trait != LOCAL_RANK || who[RANK] < MOST_GPUS_IN_A_HOST;
    }
    for (EACH_CLUE(job, clue)) {
        if (is_rank && clue->who[RANK] == NOT_KNOWN) {
            clue->who[RANK] = clue->who[trait];
        }
    }
}

/* torchrun keeps a rank's files in attempt_N/LOCAL_RANK/. */
static int64_t local_rank_in_path(const char *path)
{
    const char *attempt = strstr(path, "attempt_");
    char digits[8];
    char slash = 0;
    return attempt && sscanf(attempt, "attempt_%*[0-9]/%7[0-9]%c", digits, &slash) == 2 &&
                   slash == '/'
               ? strtoll(digits, NULL, 10)
               : NOT_KNOWN;
}

/* Believes a file's name, unless its lines are of other ranks or of several hosts. */
static void name_by_path(const struct log *log, enum trait trait, int64_t value)
{
    const struct clue *hosted = NULL;
    for (const struct clue *clue = log->clues; clue; clue = clue->next) {
        hosted = hosted || !clue->host ? hosted : clue;
        if ((clue->who[trait] != NOT_KNOWN && clue->who[trait] != value) ||
            (hosted && differ_in(hosted, clue, HOST))) {
            return;
        }
    }
    for (struct clue *clue = log->clues; clue; clue = clue->next) {
        clue->who[trait] = value;
    }
}

static int64_t host_in_path(const char *path, const struct table *hosts)
{
    int64_t found = NOT_KNOWN;
    size_t longest = 1;
    for (const char *at = path; *at; at++) {
        char name[sizeof unknown_origin.host] = "";
        const bool starts_word = at == path || !is_alphanumeric(at[-1]);
        for (size_t length = 1; starts_word && at[length - 1] && length < sizeof name; length++) {
            name[length - 1] = at[length - 1];
            if (length >= longest && !is_alphanumeric(at[length]) &&
                (is_digit(*name) || !strchr(name, '.')) && table_find(hosts, host_trait(name))) {
                found = host_trait(name);
                longest = length;
            }
        }
    }
    return found;
}

/* dmesg names no host, so people put it in the file's name. Returns false if memory is short. */
static bool name_hosts_by_path(const struct job *job)
{
    struct table hosts = {0};
    bool is_whole = true;
    for (EACH_CLUE(job, clue)) {
        is_whole &=
            !clue->host || clue->who[HOST] == NOT_KNOWN || table_ensure(&hosts, clue->who[HOST], 1);
    }
    for (const struct log *log = job->logs; log < job->logs + job->log_count; log++) {
        const int64_t host =
            log->has_machine_lines ? host_in_path(log->file.path, &hosts) : NOT_KNOWN;
        for (struct clue *clue = log->clues; host != NOT_KNOWN && clue; clue = clue->next) {
            if (clue->role == CUERR_ROLE_MACHINE && !clue->host) {
                clue->who[HOST] = host;
            }
        }
    }
    table_free(&hosts);
    return is_whole;
}

/* A GPU is the job's if its own lines name it, or the kernel's do with its pid. */
static void mark_gpus(struct job *job, struct member *members)
{
    const size_t count = group_by(job, BIT(BUS), members);
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool is_of_job = false;
        for (; end < count && members[end].key == members[first].key; end++) {
            const struct clue *clue = job->clues[members[end].index];
            is_of_job |=
                clue->has_job_pid || (clue->role != CUERR_ROLE_MACHINE && clue->log->is_of_program);
        }
        for (size_t index = first; index < end; index++) {
            job->clues[members[index].index]->has_job_gpu = is_of_job;
        }
        job->gpus_are_known |= is_of_job;
    }
}

bool tie_processes(struct job *job)
{
    struct member *members = malloc((job->clue_count + 1) * sizeof *members);
    if (!members) {
        return false;
    }
    for (const struct log *log = job->logs; log < job->logs + job->log_count; log++) {
        name_by_path(log, RANK, rank_in_path(log->file.path));
        name_by_path(log, LOCAL_RANK, local_rank_in_path(log->file.path));
    }
    const bool is_whole = name_hosts_by_path(job);
    apply_ties(job, members);
    take_as_rank(job, TASK);
    take_as_rank(job, LOCAL_RANK);
    take_as_rank(job, GROUP_RANK);
    apply_ties(job, members);
    mark_gpus(job, members);
    free(members);
    for (EACH_CLUE(job, clue)) {
        struct log *log = &job->logs[clue->log - job->logs];
        if (clue->role == CUERR_ROLE_MACHINE &&
            (clue->has_job_pid || !log->incident || !log->incident->has_job_pid)) {
            log->incident = clue;
        }
    }
    return is_whole;
}
