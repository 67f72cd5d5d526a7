package io.github.poolguard.internal.stack;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns the names that the Java and Kotlin compilers make up back into those that people wrote. */
final class SourceNames {

    private static final Pattern JAVA_LAMBDA = Pattern.compile("lambda\\$(.+?)\\$.*");

    /** A lambda, a call with default arguments, or the body of an open suspending function. */
    private static final Pattern KOTLIN_PART = Pattern.compile("(.+?)\\$(lambda[$-].*|default|suspendImpl)");

    /** Kotlin names a lambda's class after the function that it is written in. */
    private static final Pattern KOTLIN_CLASS = Pattern.compile("(.+?)\\$([a-z]\\w*)\\$(.*\\$)?\\d+");

    private static final Pattern ANONYMOUS_CLASS = Pattern.compile(".*\\$\\d+");

    private SourceNames() {}

    static String method(String compiled) {
        if (compiled.indexOf('$') < 0) {
            return compiled;
        }
        return Stream.of(JAVA_LAMBDA, KOTLIN_PART)
                .map(pattern -> pattern.matcher(compiled))
                .filter(Matcher::matches)
                .map(name -> name.group(1))
                .findFirst()
                .orElse(compiled);
    }

    static Frame frame(StackTraceElement element) {
        String type = element.getClassName();
        String file = Objects.requireNonNullElse(element.getFileName(), "Unknown Source");
        int line = Math.max(0, element.getLineNumber());
        boolean nested = type.indexOf('$') >= 0;
        Matcher kotlin = KOTLIN_CLASS.matcher(type);
        if (nested && kotlin.matches()) {
            return new Frame(kotlin.group(1), kotlin.group(2), file, line, Frame.Kind.LAMBDA);
        }
        boolean lambda = element.getMethodName().contains("lambda$")
                || element.getMethodName().contains("$lambda-")
                || (nested && ANONYMOUS_CLASS.matcher(type).matches());
        return new Frame(
                type, method(element.getMethodName()), file, line, lambda ? Frame.Kind.LAMBDA : Frame.Kind.METHOD);
    }
}
