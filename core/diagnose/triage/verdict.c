/* Puts the choice of a cause into words, with its evidence. */
#include "cause.h"
#include "consequences.h"
#include "order.h"
#include "writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *const cause_names[] = {
#define CAUSE(NAME, name) name,
#include "causes.def"
};

static const struct wording {
    cuerr_action action;
    const char *deed;
    const char *advice;
} wordings[] = {
#define WORDING(CAUSE, ACTION, deed, advice)                                                       \
    [CUERR_CAUSE_##CAUSE] = {CUERR_ACTION_##ACTION, deed, advice},
#include "wording.def"
};

/* Returns whether a clue is another account of the chosen failure. */
static bool confirms(const struct job *job, struct choice choice, const struct clue *clue)
{
    if (clue->role == CUERR_ROLE_MACHINE) {
        const bool is_fault =
            choice.cause == CUERR_CAUSE_DEVICE_ASSERT && clue->cause == CUERR_CAUSE_ILLEGAL_ACCESS;
        return (clue->cause == choice.cause || is_fault) && befell_job(job, clue, choice.failure) &&
               (choice.cause == CUERR_CAUSE_HARDWARE || may_share_process(clue, choice.clue));
    }
    return is_failure(clue) && clue->cause == choice.cause && clue->standing == STANDS &&
           may_share_process(clue, choice.process ? choice.process : choice.clue);
}

static void show(struct verdict *verdict, const struct clue *clue)
{
    if (!clue || !clue->text || verdict->evidence_count == MOST_EVIDENCE) {
        return;
    }
    for (size_t index = 0; index < verdict->evidence_count; index++) {
        if (!strcmp(verdict->evidence[index].text, clue->text)) {
            return;
        }
    }
    verdict->evidence[verdict->evidence_count++] = excerpt_of(clue);
}

static void show_evidence(struct verdict *verdict, const struct job *job, struct choice choice)
{
    enum { MOST_ACCOUNTS = 3 };
    show(verdict, choice.clue);
    show(verdict, choice.failure);
    for (EACH_CLUE(job, clue)) {
        /* Where nothing is known, what the job warned of is the best there is. */
        const bool is_lead = choice.cause == CUERR_CAUSE_UNKNOWN && clue->standing != SURVIVED &&
                             (clue->role == CUERR_ROLE_SURVIVABLE || is_failure(clue));
        if (verdict->evidence_count < MOST_ACCOUNTS && (is_lead || confirms(job, choice, clue))) {
            show(verdict, clue);
        }
    }
    show(verdict, choice.process);
    for (EACH_CLUE(job, clue)) {
        const bool is_end = clue->role == CUERR_ROLE_EXIT || is_stop(clue);
        if (is_end && choice.rank != NOT_KNOWN && clue->who[RANK] == choice.rank &&
            clue->who[PID] != NOT_KNOWN && clue->standing == STANDS &&
            (!choice.process || choice.process->role != CUERR_ROLE_EXIT)) {
            show(verdict, clue);
            break;
        }
    }
}

/* What `cuerr run` or a dump says has the kernel, and a program's own status more than an Xid. */
static int worth_of(const struct clue *clue, struct choice choice)
{
    if (!clue->status) {
        return 0;
    }
    const bool is_xid = cuerr_error_domain(clue->status) == CUERR_DOMAIN_XID;
    return 1 + 2 * (is_xid == (choice.cause == CUERR_CAUSE_HARDWARE)) +
           4 * (*cuerr_error_fact(clue->status, "kernel") != '\0') +
           8 * (*cuerr_error_fact(clue->status, "gpu_arch") &&
                *cuerr_error_fact(clue->status, "kernel"));
}

static const cuerr_error *best_status(const struct job *job, struct choice choice)
{
    const struct clue *best = choice.clue;
    for (EACH_CLUE(job, clue)) {
        if (worth_of(clue, choice) > worth_of(best, choice) && confirms(job, choice, clue)) {
            best = clue;
        }
    }
    return best->status;
}

/* The driver's own verdict in Xid 154 comes before any table's. Otherwise the gravest counts. */
static cuerr_action action_for_hardware(const struct job *job, struct choice choice,
                                        cuerr_action otherwise)
{
    cuerr_action gravest = CUERR_ACTION_NONE;
    cuerr_action verdict = CUERR_ACTION_NONE;
    for (EACH_CLUE(job, clue)) {
        if (clue->status && clue->cause == CUERR_CAUSE_HARDWARE &&
            (clue->role == CUERR_ROLE_MACHINE ? befell_job(job, clue, choice.failure)
                                              : clue == choice.clue)) {
            const cuerr_action action = cuerr_error_action(clue->status);
            gravest = action > gravest && action != CUERR_ACTION_INVESTIGATE ? action : gravest;
            verdict =
                *cuerr_error_fact(clue->status, "recovery") && action > verdict ? action : verdict;
        }
    }
    return verdict ? verdict : gravest ? gravest : otherwise;
}

/* Some causes cover cases that call for different things. */
static struct wording wording_of(const struct job *job, struct choice choice,
                                 const cuerr_error *status)
{
    const struct clue *clue = choice.clue;
    struct wording wording = wordings[choice.cause];
    if (choice.cause == CUERR_CAUSE_HARDWARE) {
        wording.action = action_for_hardware(job, choice, wording.action);
        wording.advice =
            wording.action == CUERR_ACTION_RESTART
                ? "The driver contained it, so a new process should work."
            : wording.action == CUERR_ACTION_RESET_GPU
                ? "The program is not at fault. Reset that GPU or reboot, or run on other nodes."
                : wording.advice;
    } else if (choice.cause == CUERR_CAUSE_ILLEGAL_ACCESS && *cuerr_error_fact(status, "kernel")) {
        wording.advice = "Check that kernel's indices and pointers.";
    } else if (choice.cause == CUERR_CAUSE_KILLED && clue->role == CUERR_ROLE_CAUSE) {
        wording = (struct wording){CUERR_ACTION_RESTART, "was ended by its scheduler",
                                   "Start it again from its last checkpoint."};
    } else if (choice.cause == CUERR_CAUSE_NOT_GPU && clue->role == CUERR_ROLE_CAUSE) {
        wording.action = CUERR_ACTION_FIX_SETUP;
        wording.advice = "Put right what that line names. The GPU is not involved.";
    } else if (choice.cause == CUERR_CAUSE_NOT_GPU && clue->role == CUERR_ROLE_EXIT) {
        wording.deed = "crashed in code on the CPU";
        wording.advice = "Look at its core dump, or set PYTHONFAULTHANDLER=1 to get a traceback.";
    } else if (choice.cause == CUERR_CAUSE_SHARED_MEMORY && clue->role == CUERR_ROLE_EXIT) {
        wording.deed = "had a bus error, which is mostly a lack of shared memory";
    } else if (choice.cause == CUERR_CAUSE_HANG && choice.rank != NOT_KNOWN) {
        wording.deed = "hung, and the others timed out waiting for it";
    } else if (choice.cause == CUERR_CAUSE_HANG) {
        wording.deed = "hung, and the logs do not say on which rank";
    } else if (choice.cause == CUERR_CAUSE_COLLECTIVE_MISMATCH && choice.rank != NOT_KNOWN) {
        /* The rank that notices is often not the one that differs. */
        wording.deed = is_timeout(clue) ? "was in another collective than its peers"
                                        : "found that the ranks' collectives do not match";
    } else if (choice.cause == CUERR_CAUSE_UNKNOWN && is_complaint(clue) &&
               !(clue->status && cuerr_error_kind(clue->status) != CUERR_KIND_COMMUNICATION)) {
        wording.action = CUERR_ACTION_LOOK_ELSEWHERE;
        wording.deed = choice.rank != NOT_KNOWN
                           ? "was lost to the others, and these logs do not say why"
                           : "lost a process whose own failure is not in these logs";
    }
    return wording;
}

/* Returns the name that any line gives a host. */
static const char *name_of_host(const struct job *job, int64_t host)
{
    for (EACH_CLUE(job, clue)) {
        if (host != NOT_KNOWN && clue->host && clue->who[HOST] == host) {
            return clue->host;
        }
    }
    return NULL;
}

/* A line that complains of another process does not say where that one is. */
static int64_t trait_of(const struct job *job, struct choice choice, enum trait trait)
{
    const bool is_own =
        choice.clue->role != CUERR_ROLE_SYMPTOM && choice.clue->role != CUERR_ROLE_NOTE;
    int64_t value = is_own ? choice.clue->who[trait] : NOT_KNOWN;
    value = value == NOT_KNOWN && choice.process ? choice.process->who[trait] : value;
    for (EACH_CLUE(job, clue)) {
        const bool is_its = choice.rank != NOT_KNOWN
                                ? clue->who[RANK] == choice.rank && !clue->is_of_old_attempt
                                : clue == choice.failure && !is_complaint(clue) && is_own;
        value = value == NOT_KNOWN && is_its ? clue->who[trait] : value;
    }
    return value;
}

static void write_time(char *text, size_t size, struct cuerr_time time)
{
    const int seconds = (int)(time.microsecond / 1000000);
    char date[24] = "";
    char zone[16] = "";
    if (time.year) {
        snprintf(date, sizeof date, "%04d-%02d-%02dT", time.year, time.month, time.day);
    } else if (time.month) {
        snprintf(date, sizeof date, "%02d-%02d ", time.month, time.day);
    }
    if (time.has_zone) {
        const int minutes = time.zone < 0 ? -time.zone : time.zone;
        snprintf(zone, sizeof zone, minutes ? "%c%02d:%02d" : "%c",
                 !minutes        ? 'Z'
                 : time.zone < 0 ? '-'
                                 : '+',
                 minutes / 60, minutes % 60);
    }
    snprintf(text, size, "%s%02d:%02d:%02d%s", date, seconds / HOUR, seconds / MINUTE % 60,
             seconds % MINUTE, zone);
}

static void write_summary(struct verdict *verdict, struct choice choice, const char *deed)
{
    char subject[32] = "The job";
    if (choice.rank != NOT_KNOWN) {
        snprintf(subject, sizeof subject, "Rank %" PRId64, choice.rank);
    }
    const struct clue *clue = choice.clue;
    const bool is_xid = verdict->status && cuerr_error_domain(verdict->status) == CUERR_DOMAIN_XID;
    const bool needs_detail = choice.cause == CUERR_CAUSE_NOT_GPU ||
                              choice.cause == CUERR_CAUSE_KILLED ||
                              (choice.cause == CUERR_CAUSE_UNKNOWN && !is_complaint(clue));
    const char *kernel = verdict->status ? cuerr_error_fact(verdict->status, "kernel") : "";
    char detail[160] = "";
    if (*kernel && strcmp(kernel, "operator()") != 0) {
        char name[56];
        struct cuerr_writer out = {.buffer = name, .size = sizeof name};
        cuerr_write(&out, kernel);
        cuerr_writer_finish(&out);
        snprintf(detail, sizeof detail, " (%s)", name);
    } else if (is_xid) {
        snprintf(detail, sizeof detail, " (Xid %d)", cuerr_error_code(verdict->status));
    } else if (needs_detail && (verdict->status || *clue->reason)) {
        snprintf(detail, sizeof detail, " (%s)",
                 verdict->status ? cuerr_error_name(verdict->status) : clue->reason);
    }
    snprintf(verdict->summary, sizeof verdict->summary, "%s %s%s%s.", subject,
             clue->is_guessed && choice.cause != CUERR_CAUSE_UNKNOWN ? "probably " : "", deed,
             detail);
}

static void describe_health(struct verdict *verdict, const struct job *job)
{
    for (EACH_CLUE(job, clue)) {
        if (clue->log->is_of_program && (is_failure(clue) || clue->role == CUERR_ROLE_SURVIVABLE)) {
            show(verdict, clue);
        }
    }
    snprintf(verdict->summary, sizeof verdict->summary, "These logs show no failure%s.",
             verdict->evidence_count ? " that the job did not go on from" : "");
}

struct verdict job_verdict(const struct job *job)
{
    const struct choice choice = choose_cause(job);
    struct verdict verdict = {.has_failed = choice.clue,
                              .cause = cause_names[choice.cause],
                              .advice = "",
                              .rank = choice.rank,
                              .gpu = NOT_KNOWN};
    for (const struct log *log = job->logs; log < job->logs + job->log_count; log++) {
        verdict.dropped_lines += log->dropped_lines;
    }
    if (!choice.clue) {
        describe_health(&verdict, job);
        return verdict;
    }
    verdict.status = best_status(job, choice);
    const struct wording wording = wording_of(job, choice, verdict.status);
    verdict.action = wording.action;
    verdict.advice = wording.advice;
    verdict.gpu = trait_of(job, choice, GPU);
    verdict.host = name_of_host(job, trait_of(job, choice, HOST));
    const struct cuerr_time time = time_of(choice.clue);
    if (time.is_set) {
        write_time(verdict.time, sizeof verdict.time, time);
    }
    write_summary(&verdict, choice, wording.deed);
    show_evidence(&verdict, job, choice);
    list_consequences(&verdict, job, choice);
    return verdict;
}
