package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** The page as it changes under a reader. */
@Tag("outages")
class LivePageTest {

    private static volatile boolean loggedOut;
    private static volatile CompletableFuture<Void> answering = CompletableFuture.completedFuture(null);

    @AutoClose
    private final Browser browser = new Browser();

    /** Stands before the endpoint, as a login or a lack of request threads does. Added by name, so not found by a scan. */
    static class Gate implements Filter {
        @Override
        public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
                throws IOException, ServletException {
            boolean endpoint = ((HttpServletRequest) request).getRequestURI().startsWith("/actuator");
            if (endpoint && loggedOut) {
                ((HttpServletResponse) response).sendRedirect("/login");
                return;
            }
            if (endpoint) {
                answering.join();
            }
            chain.doFilter(request, response);
        }
    }

    private void open(ApplicationContext demo) {
        browser.driver.get(Demos.url(demo) + "/actuator/poolguard");
        browser.awaitText("#verdict", "Exhaustion risk: LOW");
    }

    private void click(String selector) {
        browser.driver.findElement(By.cssSelector(selector)).click();
    }

    private void select(String selector) {
        browser.run("getSelection().selectAllChildren(document.querySelector('" + selector + "'))");
    }

    /** Draws five minutes with two incidents close together, and reads what is written on the first chart. */
    private void assertChartsOfFiveMinutesAreReadable() {
        await().until(() -> !browser.text(".u-legend").isEmpty());
        Object written = browser.driver.executeAsyncScript("""
                const done = arguments[0], texts = [], canvas = document.querySelector('canvas').getContext('2d');
                const at = second => new Date(1e12 + 1000 * second).toISOString();
                canvas.fillText = text => texts.push(text);
                cards.get('dataSource').plots.show(
                  Array.from({length: 300}, (any, i) => ({epochMillis: 1e12 + 1000 * i, busy: 1, demand: 1, size: 10, waiting: 0})),
                  [{started: at(212), ended: at(214)}, {started: at(200), ended: at(202)}]);
                queueMicrotask(() => done([...texts]));""");
        assertThat((List<?>) written)
                .filteredOn(text -> text.toString().contains(":"))
                .hasSizeGreaterThanOrEqualTo(4);
        assertThat((List<?>) written).filteredOn("incident"::equals).hasSize(1);
    }

    @Test
    void keepsWhatTheReaderDidAndStillShowsEachChange(@TempDir Path folder) throws IOException {
        String port;
        try (ConfigurableApplicationContext demo = Demos.start("--poolguard.budget.replicas=12")) {
            port = demo.getEnvironment().getProperty("local.server.port");
            open(demo);
            browser.awaitText("#verdict", "The pools are calm", "budget-exceeded");
            assertThat(browser.driver.getTitle()).contains("LOW");

            select("#verdict h1");
            Demos.post(demo, "/demo/stage/work-while-holding");
            browser.awaitText("#verdict", "work-while-holding", "Shop.checkout(", "GET /shop/checkout");
            assertThat(browser.driver.getTitle()).containsPattern("HIGH|EXHAUSTED");

            browser.screenshot("phone-live", 390, 2400, "light");
            browser.awaitText("#pools table", "Shop.checkout");
            select("#verdict .culprit");
            Object selected = browser.run("return String(getSelection())");
            browser.run(
                    "const table = document.querySelector('#pools .scroll'); table.scrollLeft = 120; table.focus()");
            browser.awaitRefreshes();
            assertThat(
                            browser.run(
                                    "return [String(getSelection()), document.activeElement.className, document.activeElement.scrollLeft]"))
                    .isEqualTo(List.of(selected, "scroll", 120L));
            assertThat(selected).asString().contains("Shop.checkout(");

            Demos.post(demo, "/demo/stage/lock-contention");
            browser.awaitText("#verdict", "work-while-holding from", "then lock-contention from");
            Demos.post(demo, "/demo/heal");
            browser.awaitText("#verdict", "The pools are calm");
            browser.awaitText("#incidents", "Over", "in 2 phases");

            // A press that is let go only after a refresh is still a click.
            browser.screenshot("healed", 1200, 2400, "light");
            new Actions(browser.driver)
                    .clickAndHold(browser.driver.findElement(By.cssSelector("#incidents summary b")))
                    .perform();
            browser.awaitRefreshes();
            new Actions(browser.driver).release().perform();
            browser.awaitText(
                    "#incidents .phases",
                    "Shop.checkout(",
                    "lock-contention",
                    "Shop.restockBestseller(",
                    "did most harm");
            click("#incidents li summary");
            browser.awaitRefreshes();
            assertThat(browser.run(
                            "return [...document.querySelectorAll('#incidents li details')].map(fold => fold.open)"))
                    .isEqualTo(List.of(true, false));

            new Actions(browser.driver)
                    .moveToElement(browser.driver.findElement(By.className("u-over")))
                    .perform();
            assertThat(browser.text(".u-legend")).containsPattern("(?s)At\\W*\\d\\d:\\d\\d:\\d\\d.*Pool size\\W*10");
            browser.screenshot("phases", 1200, 2400, "light");
            assertThat(browser.consoleErrors()).isEmpty();
        }
        try (ConfigurableApplicationContext _ = Demos.start("--server.port=" + port)) {
            browser.awaitText("#restart", "has restarted", "Incidents on the earlier page");
            browser.awaitText("#incidents", "None since start-up");
            browser.driver.get(browser.save("save-earlier", folder.resolve("earlier"))
                    .toUri()
                    .toString());
            browser.awaitText("body", "saved copy", "in 2 phases");
            assertThat(browser.text("#restart")).isEmpty();
        }
    }

    @Test
    void neverPassesForLiveWhileItIsNotAndNamesMistakesByTheirLabels() {
        try (ConfigurableApplicationContext demo = Demos.start("--spring.main.sources=" + Gate.class.getName())) {
            open(demo);
            browser.driver.findElement(By.name("poolSize")).sendKeys("many");
            browser.driver.findElement(By.name("load")).sendKeys("1,5", Keys.ENTER);
            browser.awaitText("#answer", "Pool size must be a whole number", "Load, times the present must be");

            assertChartsOfFiveMinutesAreReadable();

            loggedOut = true;
            browser.awaitText("#banner", "log in again");
            loggedOut = false;
            await().until(() -> browser.text("#banner").isEmpty());

            answering = new CompletableFuture<>();
            try {
                browser.awaitText("#banner", "not answering");
                click("#pause");
                click("#pause");
                assertThat(browser.text("#banner")).contains("not answering");
                assertThat(browser.driver.getTitle()).doesNotContain("LOW");
            } finally {
                answering.complete(null);
            }
            await().until(() -> browser.text("#banner").isEmpty());
        }
    }
}
