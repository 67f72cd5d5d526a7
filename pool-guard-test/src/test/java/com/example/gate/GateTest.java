package com.example.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.ClassNameFilter;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.LauncherSession;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the cases as a build would, and holds each outcome against what its case declares. */
class GateTest {

    private static final Path SHOP =
            Path.of(System.getProperty("gate.sources", "src/test/java"), "com/example/gate/Shop.java");

    private record Outcome(String name, Guilty expected, Throwable failure) {}

    private final List<Outcome> outcomes = new CopyOnWriteArrayList<>();

    /** Returns what was printed as the run ended. */
    private String run(String classes, boolean parallel) {
        LauncherSession session = LauncherFactory.openSession();
        session.getLauncher()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectPackage("com.example.gate"))
                                .filters(ClassNameFilter.includeClassNamePatterns(classes))
                                .configurationParameter(
                                        "junit.jupiter.execution.parallel.enabled", String.valueOf(parallel))
                                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                                .configurationParameter(
                                        "junit.jupiter.execution.parallel.config.fixed.parallelism", "4")
                                .configurationParameter(
                                        "junit.jupiter.execution.parallel.config.fixed.max-pool-size", "4")
                                .build(),
                        new org.junit.platform.launcher.TestExecutionListener() {
                            @Override
                            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                                Throwable failure = result.getThrowable().orElse(null);
                                if (test.isTest() && test.getSource().orElseThrow() instanceof MethodSource source) {
                                    outcomes.add(new Outcome(
                                            test.getUniqueId(),
                                            source.getJavaMethod().getAnnotation(Guilty.class),
                                            failure));
                                } else if (failure != null) {
                                    outcomes.add(new Outcome(test.getUniqueId(), null, failure));
                                }
                            }
                        });
        PrintStream usual = System.out;
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        try {
            session.close();
        } finally {
            System.setOut(usual);
        }
        return printed.toString(StandardCharsets.UTF_8);
    }

    private static int line(String comment) throws IOException {
        List<String> lines = Files.readAllLines(SHOP);
        return IntStream.range(0, lines.size())
                        .filter(i -> lines.get(i).endsWith("// " + comment))
                        .findFirst()
                        .orElseThrow()
                + 1;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void exactlyTheGuiltyFailForTheRightLineTenRunsInARow(boolean parallel) throws IOException {
        for (int round = 0; round < 10; round++) {
            outcomes.clear();
            assertThat(run(".*Cases", parallel)).isEmpty();
            assertThat(outcomes).hasSizeGreaterThan(30);
            for (Outcome outcome : outcomes) {
                if (outcome.expected() == null) {
                    assertThat(outcome.failure()).as(outcome.name()).isNull();
                } else {
                    assertThat(outcome.failure()).as(outcome.name()).isInstanceOf(AssertionError.class);
                    assertThat(outcome.failure().getMessage())
                            .as(outcome.name())
                            .containsOnlyOnce("To accept it: ")
                            .contains("poolguard.ignore=" + outcome.expected().id() + ":com.example.gate.Shop.", "Fix:")
                            .containsPattern("Culprit: .*\\(Shop.java:"
                                    + line(outcome.expected().at()) + "\\)");
                }
            }
        }
    }

    @Test
    void warningsMakeOneListThatIsPastedAsTheBaseline() throws IOException {
        Properties baseline = new Properties();
        baseline.load(new StringReader(run(".*Modes\\$Warns", false)));
        assertThat(baseline.getProperty("poolguard.ignore").split(","))
                .containsExactly(
                        "call-while-holding:com.example.gate.Shop.pay",
                        "connection-leak:com.example.gate.Shop.export",
                        "nested-acquisition:com.example.gate.Shop.audit");
        Modes.Accepts.baseline = baseline.getProperty("poolguard.ignore");
        assertThat(run(".*Modes\\$(Accepts|IsOff)", false)).isEmpty();
        assertThat(outcomes).hasSize(3).extracting(Outcome::failure).containsOnlyNulls();
    }
}
