/* Gives each line to its own process, and queues the events. */
#include "reader.h"

#include "facts.h"
#include "parts.h"

/* Lives count a process's own lines. It is forgotten after so many lines of the others'. */
enum { FORM_LIFE = 4, HEADING_LIFE = 5, PART_LIFE = 12, LONG_SILENCE = 1024, SHORT_SILENCE = 8 };

/* The line that is being read. */
struct reading {
    struct cuerr_reader *reader;
    struct cuerr_origin origin;
    const char *message;
    struct cuerr_process state; /* what it leaves for its process */
    struct cuerr_findings findings;
};

void cuerr_reader_init(struct cuerr_reader *reader, const struct cuerr_index *index,
                       struct cuerr_room *room)
{
    memset(reader, 0, offsetof(struct cuerr_reader, queue));
    reader->index = index;
    reader->room = room;
    for (size_t slot = 0; room && slot < KNOWN_LINES; slot++) {
        room->lines[slot].shape = 0;
    }
    reader->line.text = reader->line.storage + 2;
}

/* ---- The queue ---- */

/* Returns the event that waits, unless it has had to leave. */
static struct cuerr_queued *held_by(struct cuerr_reader *reader, struct cuerr_wait wait)
{
    struct cuerr_queued *queued = &reader->queue[wait.event % QUEUE_LENGTH];
    return wait.life && wait.event - reader->first < reader->end - reader->first && queued->is_held
               ? queued
               : NULL;
}

static void shorten(struct cuerr_reader *reader, struct cuerr_wait *wait, int life)
{
    struct cuerr_queued *held = held_by(reader, *wait);
    wait->life = life > 0 ? life : 0;
    if (held) {
        held->is_held = life > 0;
    }
}

void cuerr_reader_flush(struct cuerr_reader *reader)
{
    for (uint32_t event = reader->first; event != reader->end; event++) {
        reader->queue[event % QUEUE_LENGTH].is_held = false;
    }
}

const struct cuerr_queued *cuerr_reader_next(struct cuerr_reader *reader)
{
    const struct cuerr_queued *queued = &reader->queue[reader->first % QUEUE_LENGTH];
    const uint32_t count = reader->end - reader->first;
    if (count == 0 || (queued->is_held && count + MOST_MATCHES + 2 < QUEUE_LENGTH)) {
        return NULL;
    }
    reader->first++;
    return queued;
}

/* Consumes an error, and returns it with those of the values that are facts, and that it lacks. */
static const cuerr_error *with_facts(const cuerr_error *error, const char *values)
{
    for (const char *name = values; error && *name; name = cuerr_next_fact(name)) {
        if (cuerr_catalog_fact(name, strlen(name)) && !*cuerr_error_fact(error, name)) {
            error = cuerr_with_fact(error, name, cuerr_fact_value(name));
        }
    }
    return error;
}

static void add_origin(struct cuerr_writer *facts, const struct cuerr_origin *origin)
{
    /* A task that is a launcher gives its ranks their own numbers. */
    const int64_t rank = origin->rank < 0 && origin->local_rank < 0 ? origin->task : origin->rank;
    if (rank >= 0) {
        cuerr_facts_add_number(facts, "rank", rank);
    }
    if (origin->local_rank >= 0) {
        cuerr_facts_add_number(facts, "local_rank", origin->local_rank);
    }
    if (*origin->host) {
        cuerr_facts_add_text(facts, "host", origin->host);
    }
    if (origin->pid >= 0) {
        cuerr_facts_add_number(facts, "pid", origin->pid);
    }
    if (origin->time.is_set) {
        char text[TIME_CAPACITY];
        cuerr_time_write(text, &origin->time);
        cuerr_facts_add_text(facts, "time", text);
    }
}

/* Queues an error, or none, with the caller's rule. Returns the event's number. */
static uint32_t enqueue(struct reading *reading, const cuerr_error *error, const char *place,
                        bool is_captured)
{
    struct cuerr_reader *reader = reading->reader;
    const struct cuerr_fitted *callers = &reading->findings.callers;
    reader->queue[reader->end % QUEUE_LENGTH] = (struct cuerr_queued){error, is_captured, false};
    if (reader->room) {
        struct cuerr_full_event *full = &reader->room->events[reader->end % QUEUE_LENGTH];
        const char *text = reader->line.text;
        struct cuerr_writer values =
            cuerr_facts_start(full->event.values, sizeof full->event.values);
        full->event.rule = callers->rule ? callers->rule->callers : NULL;
        full->event.is_beside_message = reader->record.has_message && reader->record.is_number;
        full->event.is_label = reader->record.is_label;
        full->event.log_line = reader->line_number;
        full->event.origin = reading->origin;
        full->event.text = full->text;
        full->event.message = cuerr_line_excerpt(&reader->line, (size_t)(place - text),
                                                 (size_t)(reading->message - text), full->text);
        if (callers->rule) {
            cuerr_template_values(&callers->fit, &values, false);
        }
    }
    return reader->end++;
}

static void hold(struct cuerr_reader *reader, struct cuerr_wait *wait, int life, uint32_t event)
{
    shorten(reader, wait, 0);
    *wait = (struct cuerr_wait){life, event};
    reader->queue[event % QUEUE_LENGTH].is_held = true;
}

static void enqueue_match(struct reading *reading, const struct cuerr_match *match)
{
    const struct cuerr_findings *findings = &reading->findings;
    const struct cuerr_identity status = match->status;
    const struct cuerr_step *next_part = NULL;
    char list[CUERR_VALUES_CAPACITY];
    struct cuerr_writer facts = cuerr_facts_start(list, sizeof list);
    for (const struct cuerr_fitted *fitted = findings->rules;
         fitted < findings->rules + findings->count; fitted++) {
        const struct cuerr_compiled_rule *rule = fitted->rule;
        if (rule->use == USE_STATUS
                ? is_same_status(fitted->status, status)
                : rule->use == USE_FACTS &&
                      (rule->kind == CUERR_KIND_ANY ||
                       rule->kind == cuerr_catalog_meaning(status.domain, status.code)->kind)) {
            cuerr_template_values(&fitted->fit, &facts, true);
            next_part = next_part ? next_part : fitted->fit.next_part;
        }
    }
    add_origin(&facts, &reading->origin);
    const struct cuerr_parts parts = {.domain = status.domain,
                                      .code = status.code,
                                      .underlying = match->underlying,
                                      .facts = list};
    const uint32_t event = enqueue(reading, cuerr_error_new(&parts), match->place, false);
    if (next_part) {
        reading->state.next_part = next_part;
        hold(reading->reader, &reading->state.part, PART_LIFE, event);
    }
}

/* ---- A line, and its process's earlier ones ---- */

/* Returns whether the line belongs to the process's open text form. */
static bool continues_form(struct reading *reading, struct cuerr_process *process)
{
    const struct cuerr_line *line = &reading->reader->line;
    struct cuerr_queued *held = held_by(reading->reader, process->form);
    if (!process->form.life || line->has_before) { /* A field longer than a window is kept cut. */
        return process->form.life == FORM_LIFE && process->field != FIELD_HEAD;
    }
    const enum field field = cuerr_form_add(held ? &held->error : &(const cuerr_error *){NULL},
                                            process->field, reading->message, !line->has_after);
    if (field) {
        process->field = (uint8_t)field;
        process->form.life = FORM_LIFE;
    }
    /* If the form has left without its cause, the cause must be a finding of its own. */
    return field && (held || field != FIELD_UNDERLYING);
}

/* Looks for any of the parts of a template that are still awaited. */
static void continue_rule(struct reading *reading, struct cuerr_process *process)
{
    struct cuerr_queued *held = held_by(reading->reader, process->part);
    struct cuerr_fit fit;
    const struct cuerr_step *part = held ? process->next_part : NULL;
    while (part && !cuerr_template_find(part, reading->message, &fit)) {
        while (part->type != STEP_END) {
            part++;
        }
        part = part->length ? part + 1 : NULL;
    }
    if (part) {
        char list[CUERR_VALUES_CAPACITY];
        struct cuerr_writer facts = cuerr_facts_start(list, sizeof list);
        cuerr_template_values(&fit, &facts, true);
        held->error = with_facts(held->error, list);
        process->next_part = fit.next_part;
    }
    shorten(reading->reader, &process->part,
            !part           ? process->part.life - 1
            : fit.next_part ? PART_LIFE
                            : 0);
}

/* Returns the process whose lines this one goes on with, or NULL; and forgets those that are done.
 * A logger prefixes only the first line of a message, so the rest may say less of who they are. */
static struct cuerr_process *find_process(struct cuerr_reader *reader, const uint32_t *identity)
{
    struct cuerr_process *found = NULL;
    for (struct cuerr_process *process = reader->processes + reader->process_count;
         process-- > reader->processes;) {
        const uint32_t *known = process->identity;
        if (process->deadline <= reader->line_number ||
            (process == reader->processes && reader->process_count == MOST_PROCESSES)) {
            struct cuerr_process *last = &reader->processes[--reader->process_count];
            shorten(reader, &process->form, 0);
            shorten(reader, &process->part, 0);
            *process = *last;
            found = found == last ? process : found;
        } else if (memcmp(identity, known, sizeof process->identity) == 0) {
            return process;
        } else if ((!identity[0] || identity[0] == known[0]) &&
                   (!identity[1] || identity[1] == known[1]) &&
                   (!identity[2] || identity[2] == known[2]) &&
                   (!identity[3] || identity[3] == known[3]) &&
                   (!found || process->deadline > found->deadline)) {
            found = process;
        }
    }
    return found;
}

static void identify(const struct cuerr_origin *origin, uint32_t *identity)
{
    identity[0] = (uint32_t)(origin->rank + 1);
    identity[1] = (uint32_t)(origin->local_rank + 1);
    identity[2] = (uint32_t)(origin->pid + 1);
    identity[3] = (uint32_t)(origin->task + 1);
    for (const char *at = origin->host; *at; at++) {
        identity[3] = identity[3] * 1000003 + (unsigned char)*at;
    }
}

static void set_deadline(const struct cuerr_reader *reader, struct cuerr_process *process)
{
    const bool waits = process->form.life || process->part.life || process->heading_life;
    process->deadline = reader->line_number + (waits                    ? LONG_SILENCE
                                               : process->last_evidence ? SHORT_SILENCE
                                                                        : 0);
}

static void enqueue_findings(struct reading *reading, const struct cuerr_process *before)
{
    struct cuerr_reader *reader = reading->reader;
    const struct cuerr_findings *findings = &reading->findings;
    struct cuerr_process *state = &reading->state;
    for (const struct cuerr_match *match = findings->matches.at;
         match < findings->matches.at + findings->matches.count; match++) {
        /* It may only put a name to what the line before said, as PyTorch's do. */
        const bool is_echo = before->last_evidence && before->last_evidence < match->evidence &&
                             is_same_status(before->last, match->status);
        if (!is_echo &&
            cuerr_line_owns(&reader->line, (size_t)(match->place - reader->line.text))) {
            enqueue_match(reading, match);
            state->last = match->status;
            state->last_evidence = (uint8_t)match->evidence;
        }
    }
    if (findings->head &&
        cuerr_line_owns(&reader->line, (size_t)(findings->head_place - reader->line.text))) {
        char list[CUERR_VALUES_CAPACITY];
        struct cuerr_writer facts = cuerr_facts_start(list, sizeof list);
        add_origin(&facts, &reading->origin);
        hold(reader, &state->form, FORM_LIFE,
             enqueue(reading, with_facts(cuerr_copy(findings->head), list), findings->head_place,
                     true));
        state->field = FIELD_HEAD;
    }
    cuerr_free(findings->head);
    if (findings->matches.heading || findings->matches.count || findings->head) {
        state->heading = (int8_t)findings->matches.heading;
        state->heading_life = state->heading ? HEADING_LIFE : 0;
    }
}

/* An aside is a short value beside the message in a record, which is no line of any process's. */
static void read_line(struct reading *reading, bool is_aside)
{
    struct cuerr_reader *reader = reading->reader;
    struct cuerr_process *state = &reading->state;
    *state = (struct cuerr_process){0};
    identify(&reading->origin, state->identity);
    struct cuerr_process *process = find_process(reader, state->identity);
    if (process && continues_form(reading, process)) {
        set_deadline(reader, process);
        return;
    }
    const struct cuerr_process before = process ? *process : *state;
    if (process && !is_aside) {
        continue_rule(reading, process);
        shorten(reader, &process->form, process->form.life - 1);
        process->heading_life = (int8_t)(process->heading_life - (process->heading_life > 0));
        process->last_evidence = 0;
    }
    const bool is_own =
        process && memcmp(process->identity, state->identity, sizeof state->identity) == 0;
    if (is_own) {
        *state = *process;
    }

    const uint32_t end = reader->end;
    const struct cuerr_findings *findings = &reading->findings;
    const char level = *reading->origin.level;
    reading->findings.matches.heading = before.heading_life ? before.heading : 0;
    reading->findings.matches.has_failure =
        level == 'E' || level == 'F' || level == 'W' || level == 'C';
    cuerr_findings_read(&reading->findings, reader, reading->message);
    enqueue_findings(reading, &before);
    const bool is_whole = !is_aside && !reader->line.has_before;
    if (reader->end == end &&
        (findings->callers.rule || (is_whole && (reader->to_follow || reader->wants_sample)))) {
        enqueue(reading, NULL,
                findings->callers.rule ? findings->callers.fit.start : reading->message, false);
    }
    reader->to_follow -= reader->to_follow && is_whole;
    reader->wants_sample &= !is_whole;
    set_deadline(reader, state);
    if (is_own || state->deadline > reader->line_number) {
        *(is_own ? process : &reader->processes[reader->process_count++]) = *state;
    }
}

size_t cuerr_reader_feed(struct cuerr_reader *reader, const char *raw, size_t size, bool is_last)
{
    struct cuerr_record *record = &reader->record;
    const struct cuerr_line *line = &reader->line;
    const size_t taken =
        cuerr_record_read(record, &reader->line, raw, size, is_last, !reader->has_started);
    reader->has_started = true;
    if (reader->first == reader->end) { /* The queue's start is still in the processor's cache. */
        reader->first = reader->end += -reader->end % QUEUE_LENGTH;
    }
    const bool is_message = record->member == cuerr_message;
    if (!line->is_ready || line->length == 0 || record->in_source ||
        (*record->member && !is_message)) {
        return taken;
    }
    struct reading reading;
    reading.reader = reader;
    reading.origin = record->origin;
    reading.message = line->has_before
                          ? line->text
                          : cuerr_prefix_peel(reader->index, line->text, &reading.origin);
    /* The prefix of a raw line holds for the lines that were escaped in it, and for its windows. */
    if (line->has_after || (record->cursor.has_started && record->cursor.is_first_line)) {
        record->origin = reading.origin;
    }
    record->cursor.is_first_line = false;
    if (*reading.message) {
        read_line(&reading, !is_message && !strchr(reading.message, ' '));
    }
    return taken;
}
