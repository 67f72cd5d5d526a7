package io.github.poolguard.diagnosis;

import io.github.poolguard.tracking.Site;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers and users' text, fit for a sentence. */
final class Words {

    private static final Pattern LINE_BREAKERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Words() {}

    static String number(double value) {
        double rounded = value >= 100
                ? Math.rint(value)
                : value >= 1 ? Math.rint(value * 10) / 10 : Math.rint(value * 100) / 100;
        return BigDecimal.valueOf(rounded).stripTrailingZeros().toPlainString();
    }

    static String duration(double seconds) {
        if (seconds < 1) {
            return number(seconds * 1000) + " ms";
        }
        return seconds < 120 ? number(seconds) + " s" : number(Math.rint(seconds / 60)) + " min";
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static String place(@Nullable Site site) {
        return site == null || site.culprit() == null ? "code that has not been sampled yet" : site.culprit();
    }

    /** Keeps users' text from starting a line of its own in a log or a pasted fix. */
    static String oneLine(String text) {
        return LINE_BREAKERS.matcher(text).replaceAll(" ");
    }
}
