package io.github.poolguard.internal.stack;

/**
 * One call in the application's own code.
 *
 * @param method for a lambda, the method that it is written in
 * @param line 0 if unknown
 */
public record Frame(String type, String method, String file, int line, Kind kind) {

    /** How the code was reached. */
    public enum Kind {
        METHOD,
        /** Its proxy is on the way in or out. The line is the method's first. */
        PROXY,
        /** A lambda or an anonymous class, which is part of the method around it. */
        LAMBDA
    }

    boolean sameMethod(Frame other) {
        return type.equals(other.type) && method.equals(other.method);
    }

    boolean isBefore(Frame other) {
        return other.kind != Kind.PROXY && (kind == Kind.PROXY || line < other.line);
    }

    @Override
    public String toString() {
        return type + "." + method + "(" + file + (line > 0 ? ":" + line : "") + ")";
    }
}
