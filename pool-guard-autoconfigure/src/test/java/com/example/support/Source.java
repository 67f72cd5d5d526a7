package com.example.support;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Finds lines in the tests' own sources, so that an expected line survives edits. */
public final class Source {
    private Source() {}

    /** The frame of the first line with this text, at or after the declaration of this method. */
    public static String line(Class<?> type, String method, String text) {
        String file = type.getNestHost().getSimpleName() + ".java";
        List<String> lines = org.assertj.core.util.Files.linesOf(
                Path.of("src/test/java", type.getPackageName().replace('.', '/'), file)
                        .toFile(),
                StandardCharsets.UTF_8);
        int index = IntStream.range(0, lines.size())
                .dropWhile(i -> !lines.get(i).matches(".*[\\w>] " + method + "\\(.*\\{"))
                .filter(i -> lines.get(i).contains(text))
                .findFirst()
                .orElseThrow();
        return type.getName() + "." + method + "(" + file + ":" + (index + 1) + ")";
    }
}
