#include "digest.h"

#include "catalog.h"
#include "meaning.h"
#include "order.h"
#include "passage.h"
#include "steps.h"
#include "subject.h"
#include "table.h"
#include "writer.h"

#include <stdlib.h>

enum {
    FOLLOWED_LINES = 200, /* after a clue; from there on the reader's samples do */
    CALM_ENDING_LINES = 2,
    LAST_STATE_LINES = 7,
    LONGEST_TEXT = 1000,
    LONGEST_SYMPTOM = 320,
    BLOCK_OVERHEAD = 48, /* of the allocator and a table */
};

/* The lines that have the same prefix. */
struct process {
    struct process_steps steps;
    struct passage passage;
};

/* A process's lines of one kind. The first is kept until the process has gone on from it. */
struct kind {
    struct clue *clue;
    const struct process *process;
    uint64_t steps_before;
    bool awaits_time;
    struct kind *next_awaiting;
};

struct digest {
    struct log *log;
    atomic_llong *allowance;
    struct table processes;
    struct table kinds;
    struct log_steps steps;
    struct cuerr_origin traceback;
    struct kind *awaiting; /* those whose clues no line with a time has followed */
    const struct kind *latest;
    uint64_t followed_until;
    uint64_t last_state_end; /* the line after kubectl's account of a container's earlier run */
    uint64_t clues_made;
    struct clue *last_error; /* the log's last line so far, if that calls itself an error */
    bool awaits_ranks;       /* the last line began a list of the ranks that are waited for */
    bool has_crashed;        /* and no work was done since */
    bool is_short_of_memory;
};

static bool has_room(const struct digest *digest)
{
    return atomic_load_explicit(digest->allowance, memory_order_relaxed) > 0;
}

static void spend(struct digest *digest, long long bytes)
{
    atomic_fetch_sub_explicit(digest->allowance, bytes, memory_order_relaxed);
}

static long long size_of(const struct clue *clue)
{
    enum { BLOCKS = 4, STATUS_BYTES = 256 };
    return clue ? (long long)(sizeof *clue + sizeof(struct kind) +
                              (clue->text ? strlen(clue->text) : 0)) +
                      BLOCKS * BLOCK_OVERHEAD + (clue->status ? STATUS_BYTES : 0)
                : 0;
}

void clue_free(struct clue *clue)
{
    if (clue) {
        cuerr_free(clue->status);
        free(clue->text);
        free(clue->host);
        free(clue);
    }
}

/* Returns a clue that owns its text, host and status; or NULL. */
static struct clue *copy_of(struct digest *digest, const struct clue *draft)
{
    char text[LONGEST_TEXT];
    struct cuerr_writer out = {
        .buffer = text, .size = draft->role == CUERR_ROLE_SYMPTOM ? LONGEST_SYMPTOM : sizeof text};
    cuerr_write(&out, draft->text);
    cuerr_writer_finish(&out);
    const bool is_shown = draft->role != CUERR_ROLE_NOTE || draft->wait.enqueued != NOT_KNOWN;
    struct clue *clue = malloc(sizeof *clue);
    if (clue) {
        *clue = *draft;
        clue->log = digest->log;
        clue->number = digest->clues_made++;
        clue->text = is_shown ? strdup(text) : NULL;
        clue->host = *draft->host ? strdup(draft->host) : NULL;
        clue->status = draft->status ? cuerr_copy(draft->status) : NULL;
        clue->after = clue->is_dated ? clue->after : digest->log->last_time;
    }
    if (!clue || (is_shown && !clue->text)) {
        clue_free(clue);
        digest->is_short_of_memory = true;
        return NULL;
    }
    return clue;
}

static enum standing standing_of(const struct digest *digest, const struct kind *kind)
{
    const enum standing standing = standing_after(
        kind->clue->firmness, steps_of(&digest->steps, &kind->process->steps) - kind->steps_before);
    return standing > kind->clue->standing ? standing : kind->clue->standing;
}

/* Past the allowance, all the processes' lines of a kind count as one. */
static int64_t key_of(const struct digest *digest, const struct clue *clue)
{
    const cuerr_error *status = clue->status;
    const bool is_listed =
        status && cuerr_catalog_row(cuerr_error_domain(status), cuerr_error_code(status));
    const int64_t sort[] = {clue->role,
                            clue->cause,
                            clue->firmness,
                            clue->signal,
                            clue->is_guessed,
                            clue->is_forced,
                            clue->wait.enqueued != NOT_KNOWN,
                            clue->wait.sequence != NOT_KNOWN,
                            clue->wait.culprit != NOT_KNOWN,
                            is_listed ? cuerr_error_domain(status) : 0,
                            is_listed ? cuerr_error_code(status) : 0,
                            status && *cuerr_error_fact(status, "kernel")};
    int64_t key = hash_of(0, sort, sizeof sort);
    if (!has_room(digest)) {
        return key;
    }
    /* The machine's log spans days, and only the incident at the job's time may count. */
    if (clue->role == CUERR_ROLE_MACHINE) {
        enum { INCIDENT_SECONDS = 180 };
        const struct cuerr_time time = clue->before;
        const int64_t moment[] = {time.month, time.day,
                                  time.microsecond / 1000000 / INCIDENT_SECONDS,
                                  clue->uptime / INCIDENT_SECONDS};
        key = hash_of(key, moment, sizeof moment);
    }
    /* A process's first communicator is mostly the job's; its ranks in the others mislead. */
    int64_t who[TRAIT_COUNT];
    memcpy(who, clue->who, sizeof who);
    who[GROUP_RANK] = who[BUS] == NOT_KNOWN ? who[GROUP_RANK] : NOT_KNOWN;
    return hash_of(hash_of(key, who, sizeof who), clue->reason, strlen(clue->reason));
}

static void keep(struct digest *digest, const struct process *process, const struct clue *draft)
{
    struct kind *kind = table_ensure(&digest->kinds, key_of(digest, draft), sizeof *kind);
    const bool is_repeat = kind && kind->clue && kind->clue->line >= digest->log->restart_line;
    if (is_repeat && standing_of(digest, kind) == STANDS) {
        digest->log->dropped_lines += !has_room(digest) && draft->role != CUERR_ROLE_NOTE;
        digest->latest = kind;
        return;
    }
    struct clue *clue = kind ? copy_of(digest, draft) : NULL;
    if (!clue) {
        digest->is_short_of_memory = true;
        return;
    }
    /* An exception that was caught before is likely to be caught again. */
    clue->firmness = is_repeat && clue->firmness == RAISED ? PRINTED : clue->firmness;
    spend(digest, size_of(clue) - size_of(kind->clue));
    clue_free(kind->clue);
    kind->clue = clue;
    kind->process = process;
    kind->steps_before = steps_of(&digest->steps, &process->steps);
    digest->latest = draft->role == CUERR_ROLE_NOTE ? digest->latest : kind;
    if (!clue->is_dated && !kind->awaits_time) {
        kind->awaits_time = true;
        kind->next_awaiting = digest->awaiting;
        digest->awaiting = kind;
    }
}

static void note_time(struct digest *digest, const struct cuerr_event *event)
{
    const struct cuerr_rule *rule = event->rule;
    const bool is_report = rule &&
                           (rule->role == CUERR_ROLE_EXIT || rule->cause == CUERR_CAUSE_KILLED) &&
                           *cuerr_event_value(event, "pid");
    digest->log->last_time = event->origin.time;
    for (; digest->awaiting; digest->awaiting = digest->awaiting->next_awaiting) {
        struct clue *clue = digest->awaiting->clue;
        clue->is_reported_at_once = is_report && clue->who[HOST] == host_trait(event->origin.host);
        clue->before = clue->is_dated ? clue->before : event->origin.time;
        digest->awaiting->awaits_time = false;
    }
}

/* Returns NULL if memory is short. */
static struct process *process_of(struct digest *digest, const struct cuerr_event *event)
{
    int64_t who[TRAIT_COUNT];
    identify_writer(who, &event->origin);
    size_t trait = RANK;
    while (trait < ANONYMOUS && who[trait] == NOT_KNOWN) {
        trait++;
    }
    /* Ranks are unique in a job, and pids and local ranks only on a host. */
    const bool is_local = trait == LOCAL_RANK || trait == PID;
    const int64_t name[] = {(int64_t)trait, trait < ANONYMOUS ? who[trait] : 0,
                            is_local ? who[HOST] : 0, is_local ? who[TASK] : 0};
    const int64_t key = hash_of(0, name, sizeof name);
    struct process *process = table_find(&digest->processes, key);
    if (process) {
        return process;
    }
    const bool is_kept = has_room(digest);
    if (!(process = table_ensure(&digest->processes, is_kept ? key : 0, sizeof *process))) {
        digest->is_short_of_memory = true;
        return NULL;
    }
    process->steps.trait = is_kept ? trait : ANONYMOUS;
    if (is_kept) {
        /* That a process exists matters if it turns out to be the silent one. */
        const struct cuerr_event blank = {
            .log_line = event->log_line, .text = "", .message = "", .origin = event->origin};
        struct clue draft;
        interpret(&draft, &blank, (struct span){0}, false, false);
        spend(digest, (long long)sizeof *process + BLOCK_OVERHEAD);
        keep(digest, process, &draft);
    }
    return process;
}

static bool is_of_kernel(const struct cuerr_origin *origin)
{
    return origin->uptime != NOT_KNOWN || !strcmp(origin->name, "kernel");
}

static void take_note(struct digest *digest, struct process *process,
                      const struct cuerr_event *event, struct clue *draft)
{
    struct log *log = digest->log;
    const int64_t world = strtoll(cuerr_event_value(event, "world"), NULL, 10);
    log->world = world > log->world ? world : log->world;
    if (draft->who[BUS] != NOT_KNOWN || draft->wait.enqueued != NOT_KNOWN ||
        *cuerr_event_value(event, "pid")) {
        keep(digest, process, draft);
        return;
    }
    const struct cuerr_origin *origin = &event->origin;
    if (is_of_kernel(origin) || !strcmp(origin->name, "systemd")) {
        return;
    }
    log->is_of_program = true;
    int64_t step = NOT_KNOWN;
    const enum progress progress = progress_in(event->message, origin->level, &step);
    /* A batch script announces its end, and exits with 0, even when the program has crashed. */
    if (digest->has_crashed && (progress == CLEAN_EXIT || progress == FINISH)) {
        return;
    }
    if (may_have_been_buffered(&digest->steps, event, progress)) {
        return;
    }
    steps_add(&digest->steps, &process->steps, event->log_line, progress, step);
    if (progress > ORDINARY) {
        digest->has_crashed = false;
        log->last_step_line = event->log_line;
        log->last_progress = log->last_time;
        log->has_finished |= progress >= FINISH;
    } else if (sounds_final(event->message, origin->level, log->last_step_line)) {
        draft->role = CUERR_ROLE_EXIT;
        draft->cause = CUERR_CAUSE_UNKNOWN;
        draft->is_vague = true;
        digest->last_error = copy_of(digest, draft);
    }
}

/* Once the work is done, libraries and peers close in any order, and some complain of that. */
static bool is_of_closing(const struct digest *digest, const struct clue *clue)
{
    return digest->log->has_finished && is_slight(clue) && clue->firmness == PRINTED &&
           is_trouble(clue);
}

/* The system's log starts a line with a time, a host and a name. */
static bool is_of_system(const struct cuerr_origin *origin)
{
    return is_of_kernel(origin) || (origin->time.is_set && *origin->host && *origin->name);
}

static void take_line(struct digest *digest, struct process *process,
                      const struct cuerr_event *event)
{
    const bool was_in_traceback = process->passage.is_in_traceback;
    const struct span exception = passage_read(&process->passage, event->message);
    const bool ends_traceback = was_in_traceback && exception.at;
    struct clue draft;
    interpret(&draft, event, exception, ends_traceback,
              passage_continues(&process->passage, event));
    passage_complete(&process->passage, &draft, exception.at);
    draft.has_reached_main =
        ends_traceback && process->passage.reaches_top && draft.firmness != AT_IMPORT;
    if (digest->awaits_ranks && (draft.wait.culprit = listed_rank(event->text)) != NOT_KNOWN) {
        draft.role = CUERR_ROLE_SYMPTOM;
        draft.cause = CUERR_CAUSE_HANG;
    }
    digest->awaits_ranks = is_timeout(&draft) && strstr(event->message, " ranks:");
    draft.role = is_of_closing(digest, &draft) ? CUERR_ROLE_SURVIVABLE : draft.role;
    if (*cuerr_event_value(event, "old_state")) {
        digest->last_state_end = event->log_line + LAST_STATE_LINES;
    }
    draft.standing = event->log_line < digest->last_state_end ? DOUBTFUL : STANDS;
    /* Like an Xid, a dump may be left from another job. */
    draft.role = digest->log->is_dump ? CUERR_ROLE_MACHINE : draft.role;
    digest->log->has_machine_lines |=
        draft.role == CUERR_ROLE_MACHINE || is_of_system(&event->origin);
    if (draft.role == CUERR_ROLE_NOTE) {
        take_note(digest, process, event, &draft);
    } else if (draft.role == CUERR_ROLE_RESTART) {
        digest->log->restart_line = event->log_line;
        digest->steps.exit_line = 0;
    } else if (draft.cause != CUERR_CAUSE_NONE) {
        keep(digest, process, &draft);
        digest->steps.quiet_since = event->log_line;
        digest->followed_until = event->log_line + FOLLOWED_LINES;
    }
    if (is_trouble(&draft)) {
        digest->steps.calm_lines = 0;
        digest->log->has_finished = false;
        digest->has_crashed |= draft.has_reached_main || cuerr_error_is_fatal(draft.status) ||
                               (draft.role == CUERR_ROLE_EXIT && draft.signal);
        if (ends_traceback ? process->passage.is_of_module : is_failed_check(&draft, event)) {
            digest->steps.exit_line = event->log_line;
            digest->steps.exit_time = event->origin.time;
        }
    }
    if (draft.role == CUERR_ROLE_RESTART || starts_traceback(event->message)) {
        digest->latest = NULL;
        digest->followed_until = event->log_line + FOLLOWED_LINES;
    }
}

static void take_event(struct digest *digest, const struct cuerr_event *given)
{
    struct cuerr_event event = *given;
    event.origin = passage_origin(&digest->traceback, given);
    digest->log->has_text = true;
    digest->log->merges_repeats |= strstr(event.text, "across cluster]") != NULL;
    clue_free(digest->last_error);
    digest->last_error = NULL;
    struct process *process = process_of(digest, &event);
    time_order_add(&digest->log->order, digest->log->last_time, event.origin.time);
    if (event.origin.time.is_set) {
        note_time(digest, &event);
    }
    if (process) {
        take_line(digest, process, &event);
    }
    cuerr_free(event.error);
}

bool digest_add(struct digest *digest, const struct cuerr_event *event)
{
    if (!is_bookkeeping(event)) {
        take_event(digest, event);
    }
    const bool is_settled = digest->latest && standing_of(digest, digest->latest) == SURVIVED;
    return event->log_line < digest->followed_until && !is_settled;
}

bool digest_has_trouble(const struct digest *digest)
{
    return digest->followed_until > 0;
}

struct digest *digest_start(struct log *log, atomic_llong *allowance)
{
    struct digest *digest = malloc(sizeof *digest);
    if (digest) {
        *digest = (struct digest){.log = log, .allowance = allowance};
        /* Even an empty file shows that the rank in its name exists. */
        process_of(digest, &(struct cuerr_event){.origin = unknown_origin});
    }
    return digest;
}

static void hand_over(struct log *log, struct clue *clue)
{
    clue->next = log->clues;
    log->clues = clue;
    log->clue_count++;
}

bool digest_finish(struct digest *digest)
{
    digest->log->has_calm_end = digest->steps.calm_lines > 0;
    /* A calm ending shows that the log went on from its messages, unless worse stands in it. */
    bool ends_calmly = digest->steps.calm_lines >= CALM_ENDING_LINES;
    for (size_t index = 0; index < digest->kinds.capacity; index++) {
        const struct kind *kind = digest->kinds.slots[index].block;
        ends_calmly &= !(kind && kind->clue && is_trouble(kind->clue) &&
                         kind->clue->firmness != PRINTED && standing_of(digest, kind) == STANDS);
    }
    for (size_t index = 0; index < digest->kinds.capacity; index++) {
        const struct kind *kind = digest->kinds.slots[index].block;
        if (kind && kind->clue) {
            struct clue *clue = kind->clue;
            clue->standing = standing_of(digest, kind);
            if (clue->standing == STANDS && clue->firmness == PRINTED && ends_calmly) {
                clue->standing = DOUBTFUL;
            }
            hand_over(digest->log, clue);
        }
    }
    if (digest->last_error) {
        hand_over(digest->log, digest->last_error);
    }
    for (size_t index = 0; index < digest->processes.capacity; index++) {
        const struct process *process = digest->processes.slots[index].block;
        free(process ? process->passage.host : NULL);
    }
    const bool is_whole = !digest->is_short_of_memory;
    table_free(&digest->kinds);
    table_free(&digest->processes);
    free(digest);
    return is_whole;
}
