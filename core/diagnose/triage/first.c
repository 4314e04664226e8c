#include "first.h"

#include "cause.h"
#include "order.h"
#include "weigh.h"

#include <signal.h>

struct firsts find_firsts(const struct job *job)
{
    struct firsts firsts = {0};
    for (EACH_CLUE(job, clue)) {
        if (clue->standing == STANDS && is_trouble(clue)) {
            firsts.trouble = earlier(firsts.trouble, clue);
            firsts.complaint =
                is_complaint(clue) ? earlier(firsts.complaint, clue) : firsts.complaint;
            firsts.timeout = is_timeout(clue) ? earlier(firsts.timeout, clue) : firsts.timeout;
        }
    }
    return firsts;
}

/* Where lines name no process, one that follows a complaint may still be that process's. */
static bool follows(const struct clue *clue, const struct clue *complaint)
{
    return complaint && precedes(complaint, clue) && may_share_process(complaint, clue);
}

bool is_consequence(const struct clue *clue, struct firsts firsts)
{
    const bool is_after_timeout = firsts.timeout && precedes(firsts.timeout, clue);
    if (clue->role == CUERR_ROLE_EXIT) {
        const bool says_little = clue->who[RANK] == NOT_KNOWN || clue->cause == CUERR_CAUSE_UNKNOWN;
        return clue->is_stopped || clue->has_lost_peer || is_after_timeout ||
               (says_little && follows(clue, firsts.complaint));
    }
    if (clue->cause == CUERR_CAUSE_KILLED) {
        return is_after_timeout;
    }
    if (!is_contagious(clue) || clue->cause == CUERR_CAUSE_NETWORK) {
        return false;
    }
    const bool is_wrapper = clue->role == CUERR_ROLE_EXCEPTION && clue->is_wrapper &&
                            (clue->who[RANK] == NOT_KNOWN ||
                             (firsts.complaint && firsts.complaint->who[RANK] != NOT_KNOWN));
    return clue->has_lost_peer || (is_wrapper && follows(clue, firsts.complaint)) ||
           (clue->is_vague && follows(clue, firsts.timeout));
}

/* What a job's first failure can be, the most telling first. */
enum sort {
    FAILURE,
    DEATH,            /* by a signal that says something */
    DOUBTFUL_FAILURE, /* which counts now that the job is known to have failed */
    CANCELLATION,     /* a SIGTERM from outside, before any other trouble */
    TIMEOUT,
    UNREACHED_PEER,
    BAD_EXIT,    /* of one process, which said nothing */
    TERMINATION, /* of one rank, and not by its launcher */
    SLOW_DEATH,  /* which the launcher saw only after the others' exits */
    LOST_PEER,
    OTHER_ENDING,
    STOP,
    SORT_COUNT
};

static enum sort sort_of_symptom(const struct clue *clue, struct firsts firsts)
{
    switch (clue->cause) {
    case CUERR_CAUSE_HANG:
        return TIMEOUT;
    case CUERR_CAUSE_NETWORK:
        return UNREACHED_PEER;
    case CUERR_CAUSE_KILLED:
        if (clue->is_stopped || clue->has_lost_peer) {
            return STOP;
        }
        return clue->signal && clue->who[RANK] != NOT_KNOWN ? TERMINATION
               : clue == firsts.trouble                     ? CANCELLATION
                                                            : STOP;
    default:
        return LOST_PEER;
    }
}

/* Returns whether a process that the launcher stopped died of a signal that it did not send. Since
 * a process can also crash as it shuts down, a crash must be of the rank that the others lost. */
static bool is_slow_death(const struct clue *clue, int64_t lost_rank)
{
    return clue->is_stopped && !clue->has_lost_peer &&
           (is_crash(clue) ? lost_rank != NOT_KNOWN && clue->who[RANK] == lost_rank
                           : clue->signal == SIGKILL && !clue->is_forced);
}

static enum sort sort_of(const struct clue *clue, struct firsts firsts, int64_t lost_rank)
{
    if (clue->role == CUERR_ROLE_SYMPTOM) {
        return sort_of_symptom(clue, firsts);
    }
    if (is_consequence(clue, firsts)) {
        return firsts.complaint && is_slow_death(clue, lost_rank) ? SLOW_DEATH : OTHER_ENDING;
    }
    if (is_failure(clue)) {
        return FAILURE;
    }
    const bool is_of_process = clue->signal || (clue->who[RANK] != NOT_KNOWN && *clue->reason);
    return clue->cause != CUERR_CAUSE_UNKNOWN ? DEATH : is_of_process ? BAD_EXIT : OTHER_ENDING;
}

const struct clue *find_first_failure(const struct job *job, struct firsts firsts)
{
    const struct clue *first[SORT_COUNT] = {0};
    const int64_t lost_rank = firsts.complaint ? find_culprit(job).rank : NOT_KNOWN;
    for (EACH_CLUE(job, clue)) {
        if (!firsts.trouble || !is_trouble(clue) || clue->standing == SURVIVED) {
            continue;
        }
        const enum sort sort = sort_of(clue, firsts, lost_rank);
        if (clue->standing == STANDS) {
            first[sort] = earlier(first[sort], clue);
        } else if (sort == FAILURE || (sort == DEATH && clue->is_of_old_attempt)) {
            first[DOUBTFUL_FAILURE] = earlier(first[DOUBTFUL_FAILURE], clue);
        }
    }
    /* A parent raises an exception of its own once a child has died. */
    if (first[DEATH] && first[FAILURE] && first[FAILURE]->role == CUERR_ROLE_EXCEPTION &&
        precedes(first[DEATH], first[FAILURE])) {
        first[FAILURE] = NULL;
    }
    /* A wait for a peer that could not be reached, or had exited, is no hang. */
    for (size_t sort = UNREACHED_PEER; sort <= BAD_EXIT && first[TIMEOUT]; sort++) {
        first[TIMEOUT] =
            first[sort] && precedes(first[sort], first[TIMEOUT]) ? NULL : first[TIMEOUT];
    }
    size_t sort = 0;
    while (sort + 1 < SORT_COUNT && !first[sort]) {
        sort++;
    }
    return first[sort];
}
