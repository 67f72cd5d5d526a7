package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The machine's Chromium, headless and cut off from all but loopback. */
final class Browser implements AutoCloseable {

    final ChromeDriver driver;

    Browser() {
        ChromeOptions options = new ChromeOptions()
                .setBinary(find("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--window-size=1200,1000");
        if ("root".equals(System.getProperty("user.name"))) {
            options.addArguments("--no-sandbox");
        }
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "ALL"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(find("chromedriver"))
                        .build(),
                options);
    }

    private static File find(String name) {
        Optional<File> found = Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
        assertThat(found.isEmpty() && "true".equals(System.getenv("CI")))
                .as(name + " is missing in CI")
                .isFalse();
        Assumptions.assumeTrue(found.isPresent(), name + " is not installed");
        return found.get();
    }

    /** The visible text of all that matches, read in one step since the page redraws itself. */
    String text(String selector) {
        return (String) driver.executeScript(
                "return [...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility()).map(node => node.innerText).join('\\n')",
                selector);
    }

    void awaitText(String selector, String... expected) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(text(selector)).contains(expected));
    }

    /** Presses a button, and returns the file that the browser has written. */
    Path save(String button, Path folder) throws IOException {
        driver.executeCdpCommand(
                "Browser.setDownloadBehavior",
                Map.of(
                        "behavior",
                        "allow",
                        "downloadPath",
                        Files.createDirectory(folder).toString()));
        driver.findElement(By.id(button)).click();
        return await().until(
                        () -> {
                            try (Stream<Path> files = Files.list(folder)) {
                                return files.filter(file -> file.toString().endsWith(".html"))
                                        .findFirst();
                            }
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    Object run(String script) {
        return driver.executeScript(script);
    }

    /** Waits until the page has been renewed twice. */
    void awaitRefreshes() {
        for (int i = 0; i < 2; i++) {
            String before = text("#clock");
            await().until(() -> !text("#clock").equals(before));
        }
    }

    List<String> consoleErrors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    /** Leaves a picture under target/screenshots, and checks that nothing sticks out sideways. */
    void screenshot(String name, int width, int height, String scheme) throws IOException {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        await().pollDelay(Duration.ofMillis(300))
                .until(() -> driver.executeScript(
                                "scrollTo(0, 0); return document.documentElement.scrollWidth <= innerWidth")
                        .equals(true));
        Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"),
                driver.getScreenshotAs(OutputType.BYTES));
    }

    @Override
    public void close() {
        driver.quit();
    }
}
