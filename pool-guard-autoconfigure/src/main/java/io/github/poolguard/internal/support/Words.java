package io.github.poolguard.internal.support;

import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Numbers and users' text, fit for a sentence. */
public final class Words {

    private static final Pattern LINE_BREAKERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private Words() {}

    public static String number(double value) {
        double rounded = value >= 100
                ? Math.rint(value)
                : value >= 1 ? Math.rint(value * 10) / 10 : Math.rint(value * 100) / 100;
        return BigDecimal.valueOf(rounded).stripTrailingZeros().toPlainString();
    }

    public static String duration(double seconds) {
        if (seconds < 1) {
            return number(seconds * 1000) + " ms";
        }
        if (seconds < 120) {
            return number(seconds) + " s";
        }
        return seconds < 7200 ? number(Math.rint(seconds / 60)) + " min" : number(Math.rint(seconds / 3600)) + " h";
    }

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    /** Keeps users' text from starting a line of its own in a log or a pasted fix. */
    public static String oneLine(String text) {
        return LINE_BREAKERS.matcher(text).replaceAll(" ");
    }
}
