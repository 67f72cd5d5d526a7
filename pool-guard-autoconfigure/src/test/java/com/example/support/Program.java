package com.example.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.springframework.util.FileSystemUtils;

/** A server program of this machine, run by a test on a free loopback port with its files in a folder of its own. */
public final class Program implements AutoCloseable {

    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    public final int port;
    public final Path folder;
    private Process process;

    public Program() throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        folder = Files.createTempDirectory("poolguard");
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
        }
    }

    /** Finds a program. Where it is missing the test is skipped, except in CI, where it fails. */
    public static String find(String name, String... usualFolders) {
        Optional<Path> found = Stream.concat(
                        Arrays.stream(usualFolders),
                        Stream.concat(
                                Arrays.stream(System.getenv("PATH").split(File.pathSeparator)), Stream.of("/usr/sbin")))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        if (found.isEmpty() && "true".equals(System.getenv("CI"))) {
            throw new AssertionError(name + " must be installed in CI");
        }
        Assumptions.assumeTrue(found.isPresent(), name + " is not installed");
        return found.get().toString();
    }

    /** Runs a command to its end. */
    public void run(String... command) throws IOException, InterruptedException {
        assertThat(launch(command).waitFor()).as(this::log).isZero();
    }

    /** Starts the server, and waits until the check passes. */
    public void start(Callable<?> check, String... command) throws IOException {
        process = launch(command);
        await().atMost(Duration.ofSeconds(60))
                .ignoreExceptions()
                .failFast(() -> assertThat(process.isAlive()).as(this::log).isTrue())
                .until(() -> check.call() != null);
    }

    private Process launch(String... command) throws IOException {
        // These servers refuse to run as root.
        List<String> line = new ArrayList<>(
                ROOT ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : List.of());
        line.addAll(List.of(command));
        return new ProcessBuilder(line)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()))
                .start();
    }

    private String log() {
        return org.assertj.core.util.Files.contentOf(folder.resolve("log").toFile(), StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException, InterruptedException {
        if (process != null) {
            List<ProcessHandle> children = process.descendants().toList();
            process.destroyForcibly().waitFor();
            children.forEach(ProcessHandle::destroyForcibly);
        }
        FileSystemUtils.deleteRecursively(folder);
    }
}
