package io.github.poolguard.internal.database;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Replaces the literals and comments of a statement, and gives nothing where their bounds are in doubt. Only in queries is
 * a bare word sure to be a name; any other statement may take a value as one, so of those only the opening is shown.
 */
public final class SqlMask {

    /** A statement can be megabytes, and its start is enough to recognise it. */
    private static final int MAX_READ = 4000;

    private static final int MAX_SHOWN = 400;
    private static final int UNSURE = -1;
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:[A-Za-z_\\P{ASCII}][\\w\\P{ASCII}]*+)?\\$");
    private static final Pattern LIST = Pattern.compile("\\?(?: ?, ?\\?){3,}+");
    private static final Set<String> LITERAL_WORDS = Set.of("true", "false");

    private static final Set<String> QUERIES =
            Set.of("select", "insert", "update", "delete", "merge", "replace", "with", "values", "call");

    /** Some databases need no semicolon before these. */
    private static final Set<String> NEVER_IN_A_QUERY =
            Set.of("alter", "create", "exec", "execute", "grant", "identified");

    private static final Set<String> BEFORE_A_NAME =
            Set.of("table", "tables", "index", "view", "truncate", "listen", "vacuum", "analyze");
    private static final Set<String> OPENING_WORDS = Set.of(
            "alter",
            "begin",
            "commit",
            "concurrently",
            "copy",
            "create",
            "declare",
            "do",
            "drop",
            "exec",
            "execute",
            "exists",
            "explain",
            "fetch",
            "grant",
            "if",
            "lock",
            "materialized",
            "not",
            "notify",
            "refresh",
            "reset",
            "revoke",
            "role",
            "rollback",
            "savepoint",
            "set",
            "show",
            "start",
            "transaction",
            "unique",
            "use",
            "user");
    private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$ ]*+");

    /** The ways in which vendors' SQL differs, as far as finding a literal goes. */
    enum Syntax {
        DOUBLE_QUOTED_NAMES,
        BACKTICK_NAMES,
        ESCAPE_STRINGS,
        DOLLAR_QUOTES,
        NESTED_COMMENTS,
        HASH_COMMENTS,
        /** Two dashes start a comment only before white space. */
        SPACE_AFTER_DASHES,
        /** Whatever any database takes as a quote or a comment may be one. */
        UNKNOWN
    }

    /** Where in a statement the next word stands. */
    private enum Place {
        START,
        QUERY,
        OPENING,
        NAME,
        /** Nothing more is shown. */
        REST
    }

    private Place place = Place.START;
    private String lastWord = "";
    private final String sql;
    private final Set<Syntax> syntax;
    private final StringBuilder masked = new StringBuilder();

    private SqlMask(String sql, DatabaseKind kind) {
        this.sql = sql;
        this.syntax = kind.syntax;
    }

    public static @Nullable String mask(@Nullable String sql, DatabaseKind kind) {
        if (sql == null) {
            return null;
        }
        boolean cut = sql.length() > MAX_READ;
        SqlMask mask = new SqlMask(cut ? sql.substring(0, MAX_READ) : sql, kind);
        int at = 0;
        while (at < mask.sql.length() && mask.masked.length() < MAX_SHOWN && mask.place != Place.REST) {
            at = mask.token(at);
            if (at == UNSURE) {
                return null;
            }
        }
        mask.masked.setLength(Math.min(mask.masked.length(), MAX_SHOWN));
        String shown = LIST.matcher(mask.masked).replaceAll("?, ...").strip();
        return cut || at < sql.length() ? (shown + " ...").strip() : shown;
    }

    /** Writes the token that starts here and returns its end. */
    private int token(int at) {
        char c = sql.charAt(at);
        if (c <= ' ') {
            return space(at + 1);
        }
        if (c == '\'') {
            return literal(quoted(at, false));
        }
        if (c == '"' || c == '`') {
            return quotedName(at);
        }
        if (sql.startsWith("--", at)
                || (c == '#' && syntax.contains(Syntax.HASH_COMMENTS))
                || (syntax.contains(Syntax.UNKNOWN) && (c == '#' || sql.startsWith("//", at)))) {
            return lineComment(at);
        }
        if (sql.startsWith("/*", at)) {
            return space(blockComment(at));
        }
        if (c == '$') {
            return dollar(at);
        }
        if (isDigit(at) || (c == '.' && isDigit(at + 1))) {
            return literal(number(at));
        }
        if (isWordPart(at)) {
            return word(at);
        }
        if (c == ';') {
            place = Place.START;
        } else if (c == '.'
                && place == Place.OPENING
                && !masked.isEmpty()
                && masked.charAt(masked.length() - 1) != ' ') {
            // The name so far was only the schema's.
            place = Place.NAME;
        } else if (place != Place.QUERY && place != Place.START) {
            return stop(at);
        }
        masked.append(c);
        // Brackets quote names in some databases, and a quote mark in one would turn all that follows inside out.
        return c == '[' && syntax.contains(Syntax.UNKNOWN) ? UNSURE : at + 1;
    }

    private int word(int at) {
        int end = wordEnd(at);
        String word = sql.substring(at, end).toLowerCase(Locale.ROOT);
        if (sql.startsWith("'", end)) {
            if (word.equals("e") && syntax.contains(Syntax.ESCAPE_STRINGS)) {
                return literal(quoted(end, true));
            }
            if (word.equals("q") || word.equals("nq")) {
                // Oracle's quoting, with delimiters of the writer's choice.
                return UNSURE;
            }
        }
        if (LITERAL_WORDS.contains(word)) {
            return literal(end);
        }
        place = placeAfter(word);
        if (place == Place.REST) {
            return at;
        }
        lastWord = word;
        masked.append(sql, at, end);
        return end;
    }

    private Place placeAfter(String word) {
        if (place == Place.QUERY ? !NEVER_IN_A_QUERY.contains(word) : place == Place.START && QUERIES.contains(word)) {
            return Place.QUERY;
        }
        if (BEFORE_A_NAME.contains(word)) {
            return Place.NAME;
        }
        if (OPENING_WORDS.contains(word)) {
            return place == Place.NAME ? Place.NAME : Place.OPENING;
        }
        return place == Place.NAME ? Place.OPENING : Place.REST;
    }

    private int stop(int at) {
        place = Place.REST;
        return at;
    }

    private int quotedName(int at) {
        int end = quoted(at, false);
        // Double quotes make a string in MySQL, and may do so in a database that we do not know.
        if (end == UNSURE
                || !syntax.contains(sql.charAt(at) == '"' ? Syntax.DOUBLE_QUOTED_NAMES : Syntax.BACKTICK_NAMES)) {
            return literal(end);
        }
        if (place != Place.QUERY && place != Place.NAME) {
            return stop(at);
        }
        // A value in the wrong quotes is an error, but is still the statement that was last run.
        boolean alias = lastWord.equals("as");
        lastWord = "";
        place = place == Place.NAME ? Place.OPENING : place;
        if (!alias && !PLAIN_NAME.matcher(sql).region(at + 1, end - 1).matches()) {
            return literal(end);
        }
        masked.append(sql, at, end);
        return end;
    }

    private int quoted(int at, boolean backslashEscapes) {
        char quote = sql.charAt(at);
        boolean afterOddBackslashes = false;
        for (int i = at + 1; i < sql.length(); i++) {
            char c = sql.charAt(i);
            if (c == quote && afterOddBackslashes) {
                if (!backslashEscapes) {
                    // A server setting decides whether this quote ends the string.
                    return UNSURE;
                }
            } else if (c == quote) {
                if (i + 1 == sql.length() || sql.charAt(i + 1) != quote) {
                    return i + 1;
                }
                i++;
            }
            afterOddBackslashes = c == '\\' && !afterOddBackslashes;
        }
        return UNSURE;
    }

    private int dollar(int at) {
        Matcher tag = DOLLAR_TAG.matcher(sql).region(at, sql.length());
        if (tag.lookingAt()) {
            int close = sql.indexOf(tag.group(), tag.end());
            return close < 0 || !syntax.contains(Syntax.DOLLAR_QUOTES)
                    ? UNSURE
                    : literal(close + tag.group().length());
        }
        return literal(isDigit(at + 1) ? number(at + 1) : wordEnd(at + 1));
    }

    private int lineComment(int at) {
        int end = at;
        while (end < sql.length() && sql.charAt(end) != '\n') {
            end++;
        }
        // Databases differ on whether these start a comment, and on whether a carriage return ends one.
        String comment = sql.substring(at, end).stripTrailing();
        boolean sure = comment.indexOf('\r') < 0
                && (comment.startsWith("--")
                        ? !syntax.contains(Syntax.SPACE_AFTER_DASHES)
                                || comment.length() == 2
                                || comment.charAt(2) <= ' '
                        : syntax.contains(Syntax.HASH_COMMENTS));
        return sure ? space(end) : UNSURE;
    }

    private int blockComment(int at) {
        if (sql.startsWith("/*!", at) || sql.startsWith("/*M!", at)) {
            // MySQL runs these, so a string in one may hold the closing mark.
            return UNSURE;
        }
        int depth = 0;
        for (int i = at; i < sql.length(); i++) {
            if (sql.startsWith("/*", i)) {
                if (++depth > 1 && !syntax.contains(Syntax.NESTED_COMMENTS)) {
                    return UNSURE;
                }
                i++;
            } else if (sql.startsWith("*/", i)) {
                if (--depth == 0) {
                    return i + 2;
                }
                i++;
            }
        }
        return UNSURE;
    }

    private int number(int at) {
        int end = at;
        while (end < sql.length() && sql.charAt(end) != '$' && (isWordPart(end) || sql.charAt(end) == '.')) {
            end++;
        }
        return end;
    }

    private int wordEnd(int at) {
        int end = at;
        while (end < sql.length() && isWordPart(end)) {
            end++;
        }
        return end;
    }

    private boolean isDigit(int at) {
        return at < sql.length() && sql.charAt(at) >= '0' && sql.charAt(at) <= '9';
    }

    private boolean isWordPart(int at) {
        char c = sql.charAt(at);
        return c == '_' || c == '$' || c > 127 || Character.isLetterOrDigit(c);
    }

    private int literal(int end) {
        place = place == Place.NAME ? Place.OPENING : place;
        masked.append('?');
        return end;
    }

    private int space(int end) {
        if (!masked.isEmpty() && masked.charAt(masked.length() - 1) != ' ') {
            masked.append(' ');
        }
        return end;
    }
}
