#include "meaning.h"

#include "ascii.h"
#include "catalog.h"
#include "facts.h"
#include "subject.h"
#include "topic.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    cuerr_domain domain;
    int32_t code;
    struct meaning meaning;
} statuses[] = {
#define MEANS(DOMAIN, code, ROLE, CAUSE)                                                           \
    {CUERR_DOMAIN_##DOMAIN, code, {CUERR_ROLE_##ROLE, CUERR_CAUSE_##CAUSE}},
#include "statuses.def"
};

static const struct {
    int number;
    const char *name;
    const char *word; /* the first of strsignal's, as shells print them */
    struct meaning meaning;
} signals[] = {
    {SIGHUP, "SIGHUP", "Hangup", {CUERR_ROLE_EXIT, CUERR_CAUSE_KILLED}},
    {SIGINT, "SIGINT", "KeyboardInterrupt", {CUERR_ROLE_EXIT, CUERR_CAUSE_KILLED}},
    {SIGKILL, "SIGKILL", "Killed", {CUERR_ROLE_EXIT, CUERR_CAUSE_KILLED}},
    {SIGTERM, "SIGTERM", "Terminated", {CUERR_ROLE_SYMPTOM, CUERR_CAUSE_KILLED}},
    {SIGILL, "SIGILL", "Illegal", {CUERR_ROLE_EXIT, CUERR_CAUSE_NOT_GPU}},
    {SIGFPE, "SIGFPE", "Floating", {CUERR_ROLE_EXIT, CUERR_CAUSE_NOT_GPU}},
    {SIGSEGV, "SIGSEGV", "Segmentation", {CUERR_ROLE_EXIT, CUERR_CAUSE_NOT_GPU}},
    {SIGABRT, "SIGABRT", "Abort", {CUERR_ROLE_EXIT, CUERR_CAUSE_UNKNOWN}},
    {SIGBUS, "SIGBUS", "Bus", {CUERR_ROLE_EXIT, CUERR_CAUSE_SHARED_MEMORY}},
};

bool is_cuda_status(const cuerr_error *status, int32_t code)
{
    return cuerr_is_cuda(cuerr_error_domain(status)) && cuerr_error_code(status) == code;
}

/* The runtime has one status for an old driver and for none. Our own check has looked which. */
static bool has_found_no_driver(const cuerr_error *status)
{
    return is_cuda_status(status, INSUFFICIENT_DRIVER) &&
           cuerr_why_is_sure(cuerr_error_fact(status, "why")) &&
           !*cuerr_error_fact(status, "driver_version") &&
           !*cuerr_error_fact(status, "driver_cuda");
}

static struct meaning meaning_of_status(const cuerr_error *status)
{
    if (has_found_no_driver(status)) {
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_NO_DEVICE};
    }
    const cuerr_domain domain = cuerr_error_domain(status);
    const cuerr_action action = cuerr_error_action(status);
    for (size_t row = 0; row < sizeof statuses / sizeof statuses[0]; row++) {
        if (statuses[row].domain == (cuerr_is_cuda(domain) ? CUERR_DOMAIN_RUNTIME : domain) &&
            statuses[row].code == cuerr_error_code(status)) {
            return statuses[row].meaning;
        }
    }
    switch (cuerr_error_kind(status)) {
    case CUERR_KIND_SUCCESS:
    case CUERR_KIND_WARNING:
    case CUERR_KIND_PENDING:
    case CUERR_KIND_SHUTDOWN:
        return (struct meaning){CUERR_ROLE_SURVIVABLE, CUERR_CAUSE_NONE};
    case CUERR_KIND_OUT_OF_MEMORY:
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_OUT_OF_MEMORY};
    case CUERR_KIND_INVALID_ARGUMENT:
    case CUERR_KIND_BAD_STATE:
    case CUERR_KIND_UNSUPPORTED:
    case CUERR_KIND_COMPILATION:
    case CUERR_KIND_NUMERICAL:
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_BAD_CALL};
    case CUERR_KIND_KERNEL_FAULT:
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_ILLEGAL_ACCESS};
    case CUERR_KIND_HARDWARE:
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_HARDWARE};
    case CUERR_KIND_COMMUNICATION:
        return (struct meaning){CUERR_ROLE_SYMPTOM, CUERR_CAUSE_UNKNOWN};
    case CUERR_KIND_IO:
        return (struct meaning){CUERR_ROLE_CAUSE, CUERR_CAUSE_NOT_GPU};
    default: /* Xid 154 has no kind, and may ask for a reset. */
        return (struct meaning){CUERR_ROLE_CAUSE, action == CUERR_ACTION_RESET_GPU ||
                                                          action == CUERR_ACTION_DRAIN_NODE
                                                      ? CUERR_CAUSE_HARDWARE
                                                      : CUERR_CAUSE_UNKNOWN};
    }
}

static bool is_specific(struct meaning meaning)
{
    return meaning.role == CUERR_ROLE_CAUSE && meaning.cause != CUERR_CAUSE_UNKNOWN;
}

/* Weighs a line's status against its rule. */
static struct meaning combine(struct meaning rule, struct meaning status, bool is_fatal)
{
    switch (rule.role) {
    case CUERR_ROLE_CAUSE:
    case CUERR_ROLE_MACHINE:
    case CUERR_ROLE_ASIDE:
        return rule;
    case CUERR_ROLE_SURVIVABLE:
        return rule.cause != CUERR_CAUSE_UNKNOWN ? rule
               : is_fatal                        ? status
                                                 : (struct meaning){rule.role, status.cause};
    case CUERR_ROLE_SYMPTOM:
    case CUERR_ROLE_EXIT:
        return is_specific(status) ? status : rule;
    default:
        return status;
    }
}

/* A shell's one word for a signal is also what records call the state of a trial or a request. */
static bool names_a_state(const struct cuerr_event *event)
{
    const char *word = event->message;
    return event->is_label && (strcmp(word, "Killed") == 0 || strcmp(word, "Terminated") == 0 ||
                               strcmp(word, "Aborted") == 0);
}

/* Reads how a process ended. An exit code is a signal as Python and the shells report one. */
static struct meaning meaning_of_exit(struct clue *clue, const struct cuerr_event *event,
                                      struct meaning otherwise)
{
    enum { SHELL_OFFSET = 128, BYTE = 256, MOST_SIGNALS = 32 };
    const char *name = cuerr_event_value(event, "signal");
    const char *exit = cuerr_event_value(event, "exit");
    const int64_t code = strtoll(exit, NULL, 10);
    if ((*exit && code == 0 && !strstr(event->message, " 0x")) || names_a_state(event)) {
        return (struct meaning){CUERR_ROLE_NOTE, CUERR_CAUSE_NONE};
    }
    const int64_t number = !*exit                       ? number_in(name)
                           : code < 0                   ? -code
                           : code > BYTE - MOST_SIGNALS ? BYTE - code
                                                        : code - SHELL_OFFSET;
    const char *bare = name + (strncmp(name, "SIG", 3) == 0 ? 3 : 0);
    for (size_t row = 0; row < sizeof signals / sizeof signals[0]; row++) {
        if (signals[row].number == number || starts_with(bare, signals[row].name + strlen("SIG")) ||
            strncasecmp(name, signals[row].word, strlen(signals[row].word)) == 0) {
            clue->signal = signals[row].number;
            snprintf(clue->reason, sizeof clue->reason, "%s", signals[row].name);
            return signals[row].meaning;
        }
    }
    if (code) {
        snprintf(clue->reason, sizeof clue->reason, "exit code %.20s", exit);
    }
    return otherwise;
}

static struct wait wait_in(const struct cuerr_event *event)
{
    const char *group = strstr(event->text, "[PG ");
    const char *group_end = group ? strstr(group, " Rank ") : NULL;
    const char *operation = cuerr_event_value(event, "operation");
    const char *enqueued = cuerr_event_value(event, "enqueued");
    /* Only these two need the same number of elements on every rank; and sends pair with receives.
     */
    const bool is_uniform = !strcmp(operation, "ALLREDUCE") || !strcmp(operation, "BROADCAST");
    const bool is_paired = !*operation || !strcmp(operation, "SEND") ||
                           !strcmp(operation, "RECV") || !strcmp(operation, "COALESCED");
    return (struct wait){
        .group = group_end ? hash_of(0, group, (size_t)(group_end - group)) : 0,
        .sequence = number_in(cuerr_event_value(event, "sequence")),
        .operation = is_paired ? NOT_KNOWN : hash_of(0, operation, strlen(operation)),
        .elements = is_uniform ? number_in(cuerr_event_value(event, "elements")) : NOT_KNOWN,
        .enqueued = *enqueued == '-' ? 0 : number_in(enqueued),
        .is_pending = strcmp(enqueued, cuerr_event_value(event, "completed")) != 0,
        .culprit = number_in(cuerr_event_value(event, "culprit")),
    };
}

/* Programs ask for the GPUs before they use one. So if the runtime cannot start in a later call,
 * it had started before, in the process that this one was forked from. */
static bool is_of_forked_child(const cuerr_error *status, const char *message)
{
    return cuerr_error_domain(status) == CUERR_DOMAIN_RUNTIME &&
           cuerr_error_code(status) == NOT_INITIALIZED && !strstr(message, "DeviceCount") &&
           !strstr(message, "cuInit");
}

static struct meaning meaning_of_line(struct clue *clue, const struct cuerr_event *event,
                                      bool is_raised)
{
    struct meaning meaning = {CUERR_ROLE_NOTE, CUERR_CAUSE_NONE};
    if (event->rule) {
        meaning = (struct meaning){event->rule->role, event->rule->cause};
    }
    /* A report of the free memory explains a failure only if next to none is. */
    enum { LITTLE_MEMORY = 256 << 20 };
    if (meaning.role == CUERR_ROLE_SURVIVABLE && !event->error &&
        number_in(cuerr_event_value(event, "memory_free")) > LITTLE_MEMORY) {
        meaning.cause = CUERR_CAUSE_NONE;
    }
    if (meaning.role == CUERR_ROLE_EXIT) {
        meaning = meaning_of_exit(clue, event, meaning);
    } else if (is_raised &&
               (meaning.role == CUERR_ROLE_NOTE || meaning.cause == CUERR_CAUSE_NONE)) {
        meaning = (struct meaning){CUERR_ROLE_EXCEPTION, CUERR_CAUSE_NOT_GPU};
    } else if (is_raised && meaning.role == CUERR_ROLE_SURVIVABLE) {
        meaning.role =
            meaning.cause == CUERR_CAUSE_UNKNOWN ? CUERR_ROLE_EXCEPTION : CUERR_ROLE_CAUSE;
    }
    if (!event->error) {
        return meaning;
    }
    const cuerr_error *underlying = cuerr_error_underlying(event->error);
    const cuerr_error *status = underlying ? underlying : event->error;
    const struct meaning own = meaning_of_status(status);
    meaning = combine(meaning, own, cuerr_error_is_fatal(status));
    if (is_raised && meaning.cause == CUERR_CAUSE_UNKNOWN &&
        is_of_forked_child(status, event->message)) {
        clue->is_guessed = true;
        return (struct meaning){meaning.role, CUERR_CAUSE_FORK_AFTER_INIT};
    }
    /* Without a profiler, a program only goes unmeasured. */
    if (!is_raised && cuerr_error_domain(status) == CUERR_DOMAIN_CUPTI) {
        return (struct meaning){CUERR_ROLE_SURVIVABLE, CUERR_CAUSE_NONE};
    }
    clue->is_vague =
        meaning.cause == own.cause &&
        cuerr_catalog_has(cuerr_error_domain(status), cuerr_error_code(status), CUERR_ROW_VAGUE);
    if (cuerr_error_domain(status) == CUERR_DOMAIN_XID && meaning.role == CUERR_ROLE_CAUSE) {
        const bool harms_jobs = cuerr_error_is_fatal(status) ||
                                (*cuerr_error_fact(status, "recovery") && is_specific(own));
        return harms_jobs ? (struct meaning){CUERR_ROLE_MACHINE, meaning.cause}
                          : (struct meaning){CUERR_ROLE_SURVIVABLE, CUERR_CAUSE_NONE};
    }
    return meaning;
}

/* Returns whether an exception's type is one that programs raise to pass another failure on. */
static bool is_wrapper(const char *type)
{
    return is_one_of(type, LIST("RuntimeError", "Exception", "TimeoutError", "CancelledError",
                                "DistBackendError", "RayTaskError", "SparkException"));
}

/* Returns whether it is one that quotes the program's own names, which may have any words. */
static bool quotes_names(const char *type)
{
    return is_one_of(type,
                     LIST("TypeError", "AttributeError", "KeyError", "NameError", "SyntaxError"));
}

/* Where neither a rule nor a status gives a cause, the line's words may. */
static void guess_cause(struct clue *clue, const struct cuerr_event *event, bool is_raised)
{
    const bool is_open = clue->role == CUERR_ROLE_EXCEPTION ||
                         (clue->role == CUERR_ROLE_CAUSE && clue->cause == CUERR_CAUSE_UNKNOWN) ||
                         (clue->role == CUERR_ROLE_SYMPTOM && clue->status &&
                          cuerr_error_domain(clue->status) == CUERR_DOMAIN_NVSHMEM);
    const bool is_plain = clue->role == CUERR_ROLE_NOTE && !event->error &&
                          clue->uptime == NOT_KNOWN && sounds_troubled(event->message);
    const struct meaning topic = (is_open || is_plain) && !quotes_names(clue->reason)
                                     ? topic_of(event->message)
                                     : (struct meaning){CUERR_ROLE_NOTE, CUERR_CAUSE_NONE};
    if (topic.role == CUERR_ROLE_NOTE ||
        (topic.role == CUERR_ROLE_EXCEPTION && clue->cause != CUERR_CAUSE_NOT_GPU)) {
        return;
    }
    const bool is_error =
        is_open || is_raised || announces_error(event->message, event->origin.level);
    if (is_error ||
        (topic.role == CUERR_ROLE_CAUSE && !is_warning(event->text, event->origin.level))) {
        clue->role = is_error ? topic.role : CUERR_ROLE_SURVIVABLE;
        clue->cause = topic.cause;
        clue->is_guessed = true;
        clue->is_vague = false;
    }
}

static enum firmness firmness_of(const struct clue *clue, bool is_raised, bool is_uncaught)
{
    const bool is_fatal = clue->status && cuerr_error_is_fatal(clue->status);
    const bool is_death = clue->role == CUERR_ROLE_EXIT || clue->cause == CUERR_CAUSE_KILLED;
    const bool is_watchdog = clue->wait.sequence != NOT_KNOWN;
    /* A program may carry on without a kernel's code, but it has not done that kernel's work. */
    const bool is_lasting = clue->status && clue->cause == CUERR_CAUSE_UNSUPPORTED_ARCHITECTURE;
    const bool is_import =
        strstr(clue->text, "ImportError: ") || strstr(clue->text, "ModuleNotFoundError: ");
    return clue->role == CUERR_ROLE_SURVIVABLE                  ? PRINTED
           : is_fatal || is_death || is_watchdog || is_uncaught ? FINAL
           : is_raised && is_import                             ? AT_IMPORT
           : is_raised || is_lasting                            ? RAISED
                                                                : PRINTED;
}

/* A wait is mostly logged as a warning. So is a GPU that PyTorch sees and cannot use. */
static bool counts_as_warning_too(const struct clue *clue)
{
    const bool is_unusable = clue->cause == CUERR_CAUSE_DRIVER_TOO_OLD ||
                             clue->cause == CUERR_CAUSE_DRIVER_MISMATCH ||
                             clue->cause == CUERR_CAUSE_FABRIC_MANAGER;
    return is_timeout(clue) || (is_unusable && strstr(clue->text, "CUDA initialization:"));
}

static void date(struct clue *clue, const struct cuerr_event *event)
{
    const char *time = cuerr_event_value(event, "time");
    clue->before = event->origin.time;
    if (!clue->before.is_set && *time &&
        !cuerr_time_read(time, time + strlen(time), &clue->before)) {
        clue->before.is_set = false;
    }
    clue->after = clue->before;
    clue->is_dated = clue->before.is_set;
    clue->uptime = event->origin.uptime;
}

void interpret(struct clue *clue, const struct cuerr_event *event, struct span exception,
               bool ends_traceback, bool continues_exception)
{
    /* Whatever a user's text says, the exception that repeats it is an ordinary one. */
    const bool is_quotation = quotes_input(exception);
    struct cuerr_event bare;
    if (is_quotation) {
        bare = (struct cuerr_event){.log_line = event->log_line,
                                    .text = event->text,
                                    .message = event->message,
                                    .origin = event->origin};
        event = &bare;
    }
    *clue = (struct clue){.line = event->log_line,
                          .text = (char *)event->text,
                          .status = event->error,
                          .wait = wait_in(event)};
    identify_subject(clue, event);
    date(clue, event);
    const char *message = event->message;
    const char *reason = cuerr_event_value(event, "reason");
    const struct span words =
        *reason || !exception.at ? (struct span){reason, strlen(reason)} : exception;
    snprintf(clue->reason, sizeof clue->reason, "%.*s", (int)words.length, words.at);

    /* PyTorch puts [rank3]: before a traceback only when nothing caught the exception. */
    const bool is_stated = exception.at && exception.at < message + strcspn(message, " ");
    const bool has_rank_mark = message - event->text > 3 && !strncmp(message - 3, "]: ", 3) &&
                               strstr(event->text, "[rank");
    const bool is_uncaught =
        (is_stated && has_rank_mark) || is_last_word(event->text, event->origin.level);
    const struct meaning meaning = meaning_of_line(clue, event, exception.at || is_uncaught);
    clue->role = meaning.role;
    clue->cause = meaning.cause;
    if (!is_quotation) {
        guess_cause(clue, event, continues_exception);
    }
    const bool is_raised = exception.at || (continues_exception && is_failure(clue));
    clue->firmness = firmness_of(clue, is_raised, is_uncaught);
    /* A scheduler may pass on all of a program's output, tracebacks too, as its own INFO. */
    const bool is_relayed = ends_traceback && strstr(event->text, "INFO");
    if (is_trouble(clue) && clue->firmness != FINAL && !is_stated && !is_relayed &&
        !counts_as_warning_too(clue) && is_warning(event->text, event->origin.level)) {
        clue->cause = clue->role == CUERR_ROLE_CAUSE ? clue->cause : CUERR_CAUSE_NONE;
        clue->role = CUERR_ROLE_SURVIVABLE;
        clue->firmness = PRINTED;
    }
    clue->is_vague |= clue->cause == CUERR_CAUSE_UNKNOWN;
    clue->is_stopped =
        clue->role == CUERR_ROLE_SYMPTOM && !clue->signal && *cuerr_event_value(event, "pid");
    clue->is_forced =
        clue->is_stopped && (!strstr(message, "SIGTERM") || strstr(message, "SIGKILL"));
    clue->is_wrapper = is_wrapper(clue->reason);
    clue->mentions_gpu =
        clue->role == CUERR_ROLE_EXCEPTION &&
        (mentions_gpu(message) || (exception.at && !strcmp(exception.at + exception.length, ":")));
    if ((is_failure(clue) || clue->signal) && clue->who[RANK] == NOT_KNOWN &&
        clue->who[GROUP_RANK] == NOT_KNOWN) {
        clue->who[GROUP_RANK] = rank_in(message);
    }
}
