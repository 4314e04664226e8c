/* Unwraps a log's record, once: JSON, a row of CSV, or text with the escapes of repr or syslog. */
#ifndef CUERR_READER_RECORD_H
#define CUERR_READER_RECORD_H

#include "line.h"

enum { RECORD_LOOKAHEAD = 16, RECORD_COLUMNS = 64 };

enum place { IN_TEXT, IN_STRING, IN_QUOTES, IN_JSON, IN_BYTES, IN_ROW };

struct cuerr_record {
    struct cuerr_origin origin; /* which each of its lines starts with */
    char separator;             /* of a log that starts with a header of CSV; or 0 */
    bool in_source;             /* it is a notebook's cell, and no output */
    bool has_message;
    bool has_stream_level; /* the level tells only which stream the text was printed on */
    const char *columns[RECORD_COLUMNS];
    struct cuerr_cursor {
        bool has_started;
        bool is_first_line; /* of plain text */
        enum place place;
        const char *member; /* what the value is, as rules/keys.def says; or NULL */
        size_t depth;       /* in JSON; or the column */
        bool is_between;    /* two objects of an array, each of which is a record */
        bool follows_key;   /* no line has ended since a key that is not known */
        char quote;         /* that is open in text */
        bool is_escaped;    /* an escaped newline has come */
        bool is_verbatim;   /* it is a field of our text form */
        bool is_wide;       /* a NUL follows every character */
    } cursor;
    const char *member; /* of the line that is ready: "message", "" if unknown, or the origin's */
    bool is_number;     /* that line is JSON's, and no string */
    bool is_label;      /* it is the whole string of a key that is not known */
};

/* Takes bytes of one raw line, without its line end, until `line` is ready. Returns how many it
 * took. Unless they are the last, it stops within RECORD_LOOKAHEAD of their end. */
size_t cuerr_record_read(struct cuerr_record *record, struct cuerr_line *line, const char *raw,
                         size_t size, bool is_last, bool is_first);

/* prefix.c. The second sets a member by its name in rules/, from a string. */
void cuerr_origin_clear(struct cuerr_origin *origin);
void cuerr_origin_set(struct cuerr_origin *origin, const char *member, const char *text);

#endif
