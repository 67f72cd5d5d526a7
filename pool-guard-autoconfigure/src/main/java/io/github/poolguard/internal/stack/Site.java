package io.github.poolguard.internal.stack;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A place in the application that borrows connections.
 *
 * @param culprit the innermost application method, as a stack trace would print it
 * @param repositoryMethod the repository or mapper method that it called
 * @param requestEntityManager whether JPA took the connection on behalf of a web request
 */
public record Site(@Nullable String culprit, @Nullable String repositoryMethod, boolean requestEntityManager) {

    /** Stands for the holds whose stack was not sampled. */
    public static final Site UNKNOWN = new Site(null, null, false);

    /** For a sentence. Without a stack, the unit of work is the nearest that is known. */
    public String place(@Nullable String work) {
        if (culprit != null) {
            return culprit;
        }
        if (repositoryMethod != null) {
            return repositoryMethod;
        }
        return work == null ? "code that has not been sampled yet" : "code in " + work;
    }

    /** For a sentence: this line of it, or else the nearest that is known. */
    public String describe(Place line, @Nullable String work) {
        return Objects.requireNonNullElse(line.culprit(), place(work));
    }
}
