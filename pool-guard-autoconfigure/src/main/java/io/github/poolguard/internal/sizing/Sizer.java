package io.github.poolguard.internal.sizing;

import java.util.Optional;

/** What a diagnosis may ask about its pool's size. */
public interface Sizer {

    /** The size to recommend in this kind of trouble. */
    Optional<SizeAdvice> advise(Trouble trouble);

    /** Whether the recorded holds are clearly longer when many are open at once. */
    boolean holdsGrowWithConcurrency();
}
