#include "record.h"

#include "form.h"
#include "utf16.h"

static bool opens_with(const char *raw, size_t size, const char *text)
{
    return size >= strlen(text) && memcmp(raw, text, strlen(text)) == 0;
}

/* Returns the value of an escape such as \u001b, or -1. */
static int32_t unicode_escape(const char *raw, size_t size)
{
    int32_t value = size >= 6 && opens_with(raw, size, "\\u") ? 0 : -1;
    for (size_t index = 2; index < 6 && value >= 0; index++) {
        value = hex_value(raw[index]) < 0 ? -1 : value * 16 + hex_value(raw[index]);
    }
    return value;
}

/* Each of the next functions adds what starts at raw to the line, and returns its length. */
static size_t take_escape(struct cuerr_line *line, const char *raw, size_t size)
{
    static const char escapes[][2][5] = {
        {"\\n", "\n"},  {"\\r", "\r"},  {"\\t", "\t"},     {"\\\"", "\""},    {"\\'", "'"},
        {"\\\\", "\\"}, {"\\/", "/"},   {"\\x1b", "\033"}, {"\\033", "\033"}, {"#012", "\n"},
        {"#011", "\t"}, {"#015", "\r"}, {"#033", "\033"}};
    for (size_t index = 0; index < sizeof escapes / sizeof escapes[0]; index++) {
        if (opens_with(raw, size, escapes[index][0])) {
            cuerr_line_put(line, *escapes[index][1]);
            return strlen(escapes[index][0]);
        }
    }
    const int32_t unit = unicode_escape(raw, size);
    const uint32_t pair =
        unit < 0 ? 0
                 : cuerr_utf16_join((uint32_t)unit, (uint32_t)unicode_escape(raw + 6, size - 6));
    char bytes[4] = {*raw};
    const size_t length = unit < 0 ? 1 : cuerr_utf16_encode(pair ? pair : (uint32_t)unit, bytes);
    for (size_t index = 0; index < length; index++) {
        cuerr_line_put(line, bytes[index]);
    }
    return unit < 0 ? 1 : pair ? 12 : 6;
}

static void end_value(struct cuerr_cursor *cursor, struct cuerr_line *line, enum place next)
{
    cuerr_line_put(line, '\n');
    cursor->place = next;
}

static size_t take_text(struct cuerr_cursor *cursor, struct cuerr_line *line, const char *raw,
                        size_t size)
{
    if (line->hidden) {
        cursor->quote = (char)(cursor->quote == line->hidden ? 0 : cursor->quote);
        cuerr_line_put(line, *raw);
        return 1;
    }
    const char *end = line->text + line->length;
    const bool is_quote = *raw == '"' || *raw == '\'';
    const bool opens_json = *raw == '"' && !cursor->quote && !line->has_before &&
                            (end[-1] == '{' || (end[-1] == ' ' && end[-2] == '{'));
    if (*raw == '\\' && end[-1] == ':' && is_letter(end[-2]) && !is_identifier(end[-3]) &&
        !opens_with(raw, size, "\\\\")) {
        cursor->is_verbatim = true; /* a path of Windows */
    } else if ((opens_json || *raw == '\\' || opens_with(raw, size, "#0")) && !cursor->is_escaped &&
               !cursor->is_verbatim) {
        cursor->is_verbatim = cuerr_form_has_label(line->text);
    }
    if (opens_json && !cursor->is_verbatim && !strchr(line->text, '(')) {
        line->length = (size_t)(strrchr(line->text, '{') - line->text);
        cursor->depth = 1;
        end_value(cursor, line, IN_JSON);
        return 0;
    }
    if (!cursor->is_verbatim && (*raw == '#' || (*raw == '\\' && cursor->quote))) {
        const size_t length = take_escape(line, raw, size);
        cursor->is_escaped |= line->is_ready && !line->has_after;
        return length;
    }
    if (*raw == '\0') { /* UTF-16 that follows another encoding reads right without its NULs. */
        const bool was_wide = cursor->is_wide;
        cursor->is_wide = size > 2 && raw[1] != '\0' && raw[2] == '\0';
        if (was_wide || cursor->is_wide || line->length == 0 || end[-1] == ' ') {
            return 1;
        }
    }
    const bool closes = is_quote && *raw == cursor->quote;
    if (closes || (is_quote && !cursor->quote && (!is_alphanumeric(end[-1]) || end[-1] == 'b'))) {
        cursor->quote = (char)(closes ? 0 : *raw);
    }
    cuerr_line_put(line, (char)(closes && cursor->is_escaped ? '\n' : *raw));
    return 1;
}

/* Between strings. An unknown key stays in the line before a number, as in "code: 700". */
static size_t take_json(struct cuerr_cursor *cursor, struct cuerr_line *line, const char *raw,
                        size_t size)
{
    const bool is_bytes = *raw == '[' && size > 2 && is_digit(raw[1 + (raw[1] == ' ')]);
    if (*raw == '"' || is_bytes) {
        cursor->place = !is_bytes                         ? IN_STRING
                        : cursor->member == cuerr_message ? IN_BYTES
                                                          : IN_JSON;
        cursor->depth += cursor->place == IN_JSON;
        line->text[line->length = 0] = '\0';
    } else if (*raw && strchr("{[]},", *raw)) {
        cursor->depth += (size_t)((*raw == '{' || *raw == '[') - (*raw == '}' || *raw == ']'));
        cursor->is_between = opens_with(raw, size, "},{") || opens_with(raw, size, "}, {");
        cursor->member = *raw == '[' || *raw == ',' ? cursor->member : NULL;
        end_value(cursor, line, cursor->depth ? IN_JSON : IN_TEXT);
    } else if (*raw == ':' && (cursor->member = cuerr_key_member(line->text))) {
        line->text[line->length = 0] = '\0';
    } else if (*raw != ' ' || (line->length > 0 && !opens_with(raw, size, " :"))) {
        cursor->follows_key |= *raw == ':';
        cuerr_line_put(line, *raw);
    }
    return 1;
}

/* The journal stores a message that has control codes as an array of numbers. */
static size_t take_byte(struct cuerr_cursor *cursor, struct cuerr_line *line, const char *raw,
                        size_t size)
{
    size_t length = 0;
    int byte = 0;
    for (; length < size && length < 3 && is_digit(raw[length]); length++) {
        byte = byte * 10 + raw[length] - '0';
    }
    if (length > 0) {
        cuerr_line_put(line, (char)byte);
    } else if (*raw != ',' && *raw != ' ') {
        end_value(cursor, line, IN_JSON);
    }
    return length ? length : 1;
}

static size_t take(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                   size_t size)
{
    struct cuerr_cursor *cursor = &record->cursor;
    if (cursor->place == IN_TEXT || cursor->place == IN_JSON || cursor->place == IN_BYTES) {
        return (cursor->place == IN_TEXT   ? take_text
                : cursor->place == IN_JSON ? take_json
                                           : take_byte)(cursor, line, raw, size);
    }
    if (cursor->place == IN_STRING && *raw == '\\') {
        return take_escape(line, raw, size);
    }
    if (cursor->place == IN_QUOTES && opens_with(raw, size, "\"\"")) {
        cuerr_line_put(line, '"');
        return 2;
    }
    /* Without a header to vouch for the row, a comma before a word is only a comma. */
    const bool separates = record->separator
                               ? *raw == record->separator
                               : *raw == ',' && (size < 3 || raw[1] != ' ' || raw[2] == ' ');
    if (cursor->place == IN_STRING && *raw == '"') {
        cursor->place = IN_JSON;
        if (!opens_with(raw, size, "\":") && !opens_with(raw, size, "\" :")) {
            end_value(cursor, line, IN_JSON);
        }
    } else if (*raw == '"' && (cursor->place == IN_QUOTES || line->length == 0)) {
        cursor->place = cursor->place == IN_ROW ? IN_QUOTES : IN_ROW;
    } else if (cursor->place == IN_ROW && separates) {
        end_value(cursor, line, IN_ROW);
        cursor->member = ++cursor->depth < RECORD_COLUMNS ? record->columns[cursor->depth] : NULL;
    } else {
        cuerr_line_put(line, *raw);
    }
    return 1;
}

static size_t fill(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                   size_t size, bool is_last)
{
    struct cuerr_cursor *cursor = &record->cursor;
    const size_t end = is_last ? size : size > RECORD_LOOKAHEAD ? size - RECORD_LOOKAHEAD : 0;
    size_t at = 0;
    record->member = "";
    if (line->is_ready) {
        cuerr_line_advance(line);
    }
    while (!line->is_ready && (at < end || is_last)) {
        record->member = cursor->place == IN_TEXT ? cuerr_message
                         : cursor->member         ? cursor->member
                                                  : "";
        record->is_number = cursor->place == IN_JSON;
        at += cursor->place <= IN_QUOTES ? cuerr_line_copy(line, raw + at, end - at) : 0;
        if (at < end) {
            at += take(record, line, raw + at, size - at);
        } else if (is_last) {
            cuerr_line_put(line, '\n');
        }
    }
    record->is_label = cursor->follows_key && !record->is_number && cursor->place == IN_JSON;
    cursor->follows_key &= !line->is_ready;
    return at;
}

/* Reads the record once ahead, since its time and host may follow its message; or reads a header.
 */
static void survey(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                   size_t size, bool is_header)
{
    const struct cuerr_cursor start = record->cursor;
    record->has_message = false;
    for (size_t at = 0, column = 0;
         at < size && column < RECORD_COLUMNS && !record->cursor.is_between; column += is_header) {
        at += fill(record, line, raw + at, size - at, true);
        if (is_header) {
            record->member = record->columns[column] = cuerr_key_member(line->text);
        }
        if (record->member == cuerr_message) {
            record->has_message = true;
        } else if (!is_header) {
            cuerr_origin_set(&record->origin, record->member, line->text);
        }
    }
    if (is_header && !(record->has_message && record->cursor.depth > 0)) {
        record->separator = 0;
        memset(record->columns, 0, sizeof record->columns);
    }
    /* Google Cloud gives all plain text INFO on standard output, and ERROR on standard error. */
    if (is_header || (!record->separator && *record->origin.level)) {
        record->has_stream_level = memmem(raw, size, "textPayload", strlen("textPayload"));
    }
    if (record->has_stream_level) {
        *record->origin.level = '\0';
    }
    record->cursor = start;
    line->has_after = false;
    line->sequence = 0;
}

/* Returns where a raw line starts: in JSON, which may be spread over lines, in CSV, or in text. */
static enum place place_of(const char *raw, size_t size)
{
    size_t at = 0;
    while (at < size && (raw[at] == ' ' || raw[at] == '\t' || raw[at] == '[' || raw[at] == '{')) {
        at++;
    }
    if (at > 0 && opens_with(raw + at, size - at, "\"") &&
        (memmem(raw, size, "\":", 2) || memmem(raw, size, "\" :", 3) ||
         strchr("\",]", raw[size - 1]))) {
        return IN_JSON;
    }
    if (!memchr(raw, ',', size)) {
        return IN_TEXT;
    }
    struct cuerr_time time;
    const char *end = size > 0 && is_digit(*raw) ? cuerr_time_read(raw, raw + size, &time) : NULL;
    if (end) {
        return opens_with(end, size - (size_t)(end - raw), ",") ? IN_ROW : IN_TEXT;
    }
    for (at = 0; at < size && raw[at] != '(' && raw[at] != ' ' && raw[at] != '"';) {
        at++;
    }
    const bool is_quoted = at < size && raw[at] == '"';
    return is_quoted && (at > 0 ? raw[at - 1] == ',' : memmem(raw, size, "\",", 2) != NULL)
               ? IN_ROW
               : IN_TEXT;
}

static void start(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                  size_t size, bool is_first)
{
    for (const char *mark = is_first ? ",;\t" : ""; *mark && !record->separator; mark++) {
        record->cursor = (struct cuerr_cursor){.place = IN_ROW};
        record->separator = *mark;
        survey(record, line, raw, size > LINE_CAPACITY || memchr(raw, ':', size) ? 0 : size, true);
    }
    if (record->separator && record->cursor.place == IN_QUOTES) {
        return; /* The field goes on from the line before. */
    }
    const enum place place = record->separator ? IN_ROW : place_of(raw, size);
    record->in_source = place == IN_JSON && (memmem(raw, size, "\"source\": [", 11)
                                                 ? raw[size - 1] == '['
                                                 : record->in_source && raw[size - 1] != '[');
    record->cursor = (struct cuerr_cursor){
        .is_first_line = place == IN_TEXT, .place = place, .depth = place == IN_JSON};
    cuerr_origin_clear(&record->origin);
    if (place != IN_TEXT) {
        record->cursor.member = record->columns[0];
        survey(record, line, raw, size, false);
    }
}

size_t cuerr_record_read(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                         size_t size, bool is_last, bool is_first)
{
    size_t at = 0;
    if (!record->cursor.has_started) {
        at = opens_with(raw, size, "\xEF\xBB\xBF") ? 3 : 0;
        start(record, line, raw + at, size - at, is_first);
    } else if (record->cursor.is_between) {
        record->cursor.is_between = false;
        cuerr_origin_clear(&record->origin);
        survey(record, line, raw, size, false);
    }
    at += fill(record, line, raw + at, size - at, is_last);
    record->cursor.has_started = !is_last || at < size || line->has_after;
    return at;
}
