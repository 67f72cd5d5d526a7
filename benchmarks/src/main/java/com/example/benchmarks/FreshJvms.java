package com.example.benchmarks;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs a main class in fresh JVMs, with a module on the class path and without by turns. The class prints one number. */
final class FreshJvms {

    private FreshJvms() {}

    static Comparison compare(String module, int pairs, Class<?> main, String argument) throws Exception {
        String with = System.getProperty("java.class.path");
        String without = Pattern.compile(File.pathSeparator)
                .splitAsStream(with)
                .filter(entry -> !entry.contains(module))
                .collect(Collectors.joining(File.pathSeparator));
        if (without.equals(with)) {
            throw new IllegalStateException(module + " was not found on the class path");
        }
        return Comparison.byTurns(0, pairs, () -> run(without, main, argument), () -> run(with, main, argument));
    }

    private static double run(String classPath, Class<?> main, String argument) throws IOException {
        Process child = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java", "-cp", classPath, main.getName(), argument)
                .start();
        return Double.parseDouble(new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip());
    }
}
