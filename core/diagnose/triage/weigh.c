#include "weigh.h"

#include "meaning.h"
#include "order.h"

#define OF(NAME) (1U << CUERR_CAUSE_##NAME)

/* The failures that each cause can bring about, besides one that is vague. */
static const unsigned effects[CUERR_CAUSE_NOT_GPU + 1] = {
    [CUERR_CAUSE_HARDWARE] = OF(ILLEGAL_ACCESS) | OF(NO_DEVICE) | OF(DEVICE_BUSY) |
                             OF(FABRIC_MANAGER) | OF(HANG) | OF(NETWORK),
    [CUERR_CAUSE_HOST_OUT_OF_MEMORY] = OF(KILLED) | OF(HANG) | OF(NETWORK),
    [CUERR_CAUSE_DEVICE_ASSERT] = OF(ILLEGAL_ACCESS) | OF(BAD_CALL) | OF(HANG),
    [CUERR_CAUSE_ILLEGAL_ACCESS] = OF(HANG),
    [CUERR_CAUSE_DRIVER_TOO_OLD] = OF(NO_DEVICE) | OF(BAD_CALL),
    [CUERR_CAUSE_DRIVER_MISMATCH] = OF(NO_DEVICE) | OF(BAD_CALL) | OF(DRIVER_TOO_OLD),
    [CUERR_CAUSE_FABRIC_MANAGER] = OF(NO_DEVICE) | OF(BAD_CALL),
    [CUERR_CAUSE_MISSING_LIBRARY] = OF(NO_DEVICE),
    [CUERR_CAUSE_DEVICE_BUSY] = OF(NO_DEVICE),
    [CUERR_CAUSE_OUT_OF_MEMORY] = OF(NO_DEVICE),
    [CUERR_CAUSE_FORK_AFTER_INIT] = OF(NO_DEVICE),
    [CUERR_CAUSE_UNSUPPORTED_ARCHITECTURE] = OF(BAD_CALL),
    [CUERR_CAUSE_NETWORK] = OF(HANG),
};

static bool is_among(const struct clue *clue, unsigned causes)
{
    return causes >> clue->cause & 1;
}

bool is_contagious(const struct clue *clue)
{
    return is_among(clue, OF(UNKNOWN) | OF(ILLEGAL_ACCESS) | OF(BAD_CALL) | OF(NETWORK) |
                              OF(KILLED) | OF(NOT_GPU));
}

bool explains(const struct clue *cause, const struct clue *effect)
{
    const bool has_died = effect->role == CUERR_ROLE_EXIT && effect->cause == CUERR_CAUSE_NOT_GPU;
    const bool is_open = effect->is_vague || effect->mentions_gpu || has_died;
    return !cause->is_vague && cause->cause != effect->cause &&
           (is_among(effect, effects[cause->cause]) ||
            (is_open && !is_among(cause, OF(NOT_GPU) | OF(KILLED))));
}

/* A handler or a wrapper turns a failure into an ordinary exception, and never the other way. */
static bool outweighs_exception(const struct clue *other, const struct clue *chosen)
{
    if (!is_contagious(other)) {
        return true;
    }
    return chosen->role == CUERR_ROLE_EXCEPTION && other->cause != CUERR_CAUSE_KILLED &&
           (other->cause == CUERR_CAUSE_NETWORK ? precedes(other, chosen)
                                                : may_share_process(other, chosen));
}

/* A peer that has died looks like a broken network. */
static bool outweighs_network(const struct clue *other, const struct clue *chosen)
{
    return !is_contagious(other) || other->cause == CUERR_CAUSE_ILLEGAL_ACCESS ||
           (other->cause != CUERR_CAUSE_UNKNOWN && !precedes(chosen, other));
}

/* The process got past a message, and as far as an exception that has a cause of its own. */
static bool outweighs_message(const struct clue *other, const struct clue *chosen)
{
    /* An unchecked allocation turns into any other failure. */
    const unsigned memory = OF(OUT_OF_MEMORY) | OF(HOST_OUT_OF_MEMORY) | OF(SHARED_MEMORY);
    return chosen->firmness == PRINTED && !is_among(chosen, memory) && other->firmness != PRINTED &&
           !other->is_vague && !is_among(other, OF(NOT_GPU) | OF(KILLED) | OF(BAD_CALL)) &&
           may_share_process(other, chosen);
}

static bool is_specific(const struct clue *clue)
{
    return !is_contagious(clue) && !clue->is_vague;
}

bool outweighs(const struct clue *other, const struct clue *chosen)
{
    enum { REPORT_SECONDS = 30 }; /* that a broken GPU's own process may lag behind its peers */
    const bool is_near = may_share_process(other, chosen) || !precedes(chosen, other);
    if (other->cause == chosen->cause) {
        return is_near && chosen->role == CUERR_ROLE_EXCEPTION && other->role == CUERR_ROLE_CAUSE &&
               !other->is_vague;
    }
    /* What a rule or a status says is surer than what some words suggest. */
    if (is_near && other->is_guessed != chosen->is_guessed && is_specific(other) &&
        is_specific(chosen) && !explains(chosen, other) && !explains(other, chosen)) {
        return chosen->is_guessed;
    }
    if (explains(other, chosen)) {
        return chosen->is_vague || (other->cause == CUERR_CAUSE_HARDWARE
                                        ? !is_later_by(chosen->before, other->after, REPORT_SECONDS)
                                        : is_near || !is_contagious(other));
    }
    if (explains(chosen, other)) {
        return false;
    }
    if (chosen->cause == CUERR_CAUSE_NOT_GPU) {
        return outweighs_exception(other, chosen);
    }
    if (chosen->cause == CUERR_CAUSE_NETWORK) {
        return outweighs_network(other, chosen);
    }
    return (is_contagious(chosen) && !is_contagious(other) && !precedes(chosen, other)) ||
           outweighs_message(other, chosen);
}

static bool is_refusal(const struct clue *clue)
{
    return clue->status &&
           is_among(clue, OF(DRIVER_TOO_OLD) | OF(DRIVER_MISMATCH) | OF(FABRIC_MANAGER));
}

/* A program that has been refused the GPU often trips over what it got instead. */
static bool may_be_null_result(const struct clue *clue)
{
    return clue->role == CUERR_ROLE_EXCEPTION &&
           is_one_of(clue->reason, LIST("TypeError", "AssertionError", "AttributeError"));
}

bool hints_at(const struct clue *hint, const struct clue *chosen)
{
    enum { NEXT_LINES = 8, NEAR_LINES = 30 };
    if (!may_share_process(hint, chosen)) {
        return false;
    }
    /* That the process is a child explains this status and no other. */
    if (hint->cause == CUERR_CAUSE_FORK_AFTER_INIT && !hint->status) {
        return is_cuda_status(chosen->status, NOT_INITIALIZED) && chosen->cause != hint->cause;
    }
    /* The runtime says the same of an old driver and of none. */
    if (hint->cause == CUERR_CAUSE_NO_DEVICE && !hint->status &&
        is_cuda_status(chosen->status, INSUFFICIENT_DRIVER)) {
        return true;
    }
    const bool is_before = hint->log == chosen->log && hint->line < chosen->line;
    const bool is_near = is_before && chosen->line - hint->line <= NEAR_LINES;
    const bool is_unbroken = is_near && hint->standing == STANDS; /* no work was done between */
    if (is_unbroken && is_refusal(hint) && may_be_null_result(chosen)) {
        return true;
    }
    if (!explains(hint, chosen) || (hint->cause == CUERR_CAUSE_BAD_CALL && !chosen->is_vague) ||
        ((hint->is_guessed ||
          (hint->cause == CUERR_CAUSE_OUT_OF_MEMORY && chosen->cause == CUERR_CAUSE_NO_DEVICE)) &&
         !is_near)) {
        return false;
    }
    /* A library that gives a status of its own has been loaded, and knows of the GPU best. */
    if (is_among(hint, OF(NO_DEVICE) | OF(MISSING_LIBRARY)) && chosen->status &&
        chosen->cause != CUERR_CAUSE_UNKNOWN) {
        return false;
    }
    if (chosen->cause == CUERR_CAUSE_NOT_GPU && hint->standing != STANDS) {
        return false;
    }
    if (chosen->role == CUERR_ROLE_EXIT) {
        return is_unbroken && chosen->line - hint->line <= NEXT_LINES;
    }
    return is_failure(chosen) || (is_near && chosen->status);
}
