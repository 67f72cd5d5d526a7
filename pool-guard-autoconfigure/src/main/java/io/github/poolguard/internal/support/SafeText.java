package io.github.poolguard.internal.support;

import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The only way in which text that the application or a server supplies becomes a name in a report, a tag or a log line. Each
 * method prints the shapes that are known to be harmless and drops the rest. Statements and URLs are cleaned by
 * their vendor's rules, in the database package.
 */
public final class SafeText {

    private static final String CUT = "...";
    /** Longer text is no name. */
    private static final int MAX_LENGTH = 120;

    private static final int MAX_CAUSES = 10;

    /** Words and small numbers, as thread factories join them. A token or a path does not look like this. */
    private static final Pattern THREAD_PART = Pattern.compile("(?:[A-Za-z]{1,40}+\\d{0,5}+|\\d{1,6}+)?");

    private static final Pattern THREAD_WORD = Pattern.compile("[\\w.#-]++(?= |$)");

    /** With no ':', '=' or '?', a word is no URL, no pair of user and password, and no parameter. */
    private static final Pattern LABEL_WORD = Pattern.compile("[\\p{L}\\p{N}_./@#()\\[\\]*+,-]*+(?::\\d{1,5}\\]?)?");

    private static final Pattern KEY = Pattern.compile("[\\p{L}\\p{N}_./ -]{1,64}+(?::\\d{1,9})?");
    private static final Pattern TRACE_ID = Pattern.compile("[0-9a-fA-F-]{16,40}");
    private static final Pattern SQL_STATE = Pattern.compile("[0-9A-Z]{5}");

    private SafeText() {}

    /** The start of a thread's name, as applications append the request or the job that the thread is working on. */
    public static String thread(String name, long id) {
        String shown = plainStart(name);
        if (shown.isEmpty()) {
            return "thread #" + id;
        }
        return shown.length() == name.length() ? name : shown + CUT + " #" + id;
    }

    /** What the threads of one executor have in common: the start of the name, without its numbers. */
    public static String threadWithoutNumbers(String name) {
        String shown = plainStart(name).replaceAll("[_.#-]?\\d+", "").replaceAll("^[_.#-]+|[_.#-]+$", "");
        return shown.isEmpty() ? "unnamed thread" : shown;
    }

    private static String plainStart(String threadName) {
        Matcher word = THREAD_WORD.matcher(threadName.substring(0, Math.min(threadName.length(), MAX_LENGTH)));
        StringBuilder shown = new StringBuilder();
        if (word.lookingAt()) {
            for (String part : word.group().split("(?<=[_.#-])", -1)) {
                if (!THREAD_PART.matcher(part.replaceFirst("[_.#-]$", "")).matches()) {
                    break;
                }
                shown.append(part);
            }
        }
        return shown.toString();
    }

    /** A trace id, if it is hexadecimal or a UUID. An application may keep anything under that name. */
    public static @Nullable String traceId(@Nullable String id) {
        return id != null && TRACE_ID.matcher(id).matches() ? id : null;
    }

    /** The plain words that a name starts with, such as a session's application name or a property's name. */
    public static String label(String text) {
        int end = 0;
        for (String word : text.split(" ", MAX_LENGTH)) {
            if (end + word.length() > MAX_LENGTH || !LABEL_WORD.matcher(word).matches()) {
                return text.substring(0, end) + CUT;
            }
            end += word.length() + 1;
        }
        return text;
    }

    /** A router's key, if it is of a plain type. Any other's {@code toString()} is never called. */
    public static Optional<String> key(@Nullable Object key) {
        if (key instanceof Enum<?> constant) {
            return Optional.of(constant.name());
        }
        boolean plain = key instanceof String
                || key instanceof Integer
                || key instanceof Long
                || key instanceof Short
                || key instanceof Byte
                || key instanceof Boolean
                || key instanceof Character
                || key instanceof UUID;
        return Optional.ofNullable(key).filter(_ -> plain).map(Object::toString).filter(KEY.asMatchPredicate());
    }

    /** The types of an exception and its causes, with SQL states and codes. Messages can hold a URL or a value. */
    public static String kindOf(Throwable failure) {
        return causes(failure).map(SafeText::oneKind).collect(Collectors.joining(", caused by "));
    }

    /** A stand-in that can be logged: the same types and frames, without the messages. */
    public static Throwable withoutMessages(Throwable failure) {
        List<Throwable> causes = causes(failure).toList();
        Throwable copy = null;
        for (int i = causes.size() - 1; i >= 0; i--) {
            copy = new Throwable(oneKind(causes.get(i)), copy);
            copy.setStackTrace(causes.get(i).getStackTrace());
        }
        return Objects.requireNonNull(copy);
    }

    public static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(MAX_CAUSES);
    }

    private static String oneKind(Throwable failure) {
        String type = failure.getClass().getName();
        return failure instanceof SQLException sql
                ? type + " (SQLState " + sqlState(sql) + ", code " + sql.getErrorCode() + ")"
                : type;
    }

    public static String sqlState(SQLException failure) {
        String state = String.valueOf(failure.getSQLState());
        return SQL_STATE.matcher(state).matches() ? state : "unknown";
    }
}
