package io.github.poolguard.internal.stack;

import org.jspecify.annotations.Nullable;

/** All that the stack of one borrow shows. */
public record Borrow(Site site, Place place, Manner manner) {

    public static final Borrow UNKNOWN = new Borrow(Site.UNKNOWN, Place.NOWHERE, Manner.UNKNOWN);

    /** For a sentence: the code, and any library that borrowed for it. */
    public String describe(@Nullable String work) {
        String library = manner.library();
        return library == null
                ? site.place(work)
                : library + (site.culprit() == null ? "" : ", called from " + site.culprit() + ",");
    }

    /** The line that its holder was seen at, or else its own. */
    public Place placeOf(@Nullable Activity activity) {
        return activity == null || activity.place().culprit() == null ? place : activity.place();
    }
}
