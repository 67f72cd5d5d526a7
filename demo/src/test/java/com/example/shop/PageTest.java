package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import io.github.poolguard.PoolGuard;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

class PageTest {

    private static final String HOSTILE = "<img src=x onerror=alert(1)>{{data}}$1";

    @AutoClose
    private final Browser browser = new Browser();

    @Test
    void showsAnIncidentAnswersAWhatIfAndSurvivesBeingSaved(@TempDir Path folder) throws Exception {
        List<Path> copies = new ArrayList<>();
        try (ConfigurableApplicationContext demo = Demos.start()) {
            String url = demo.getBean(Customers.class).baseUrl();
            browser.driver.get(url + "/actuator/poolguard");
            browser.awaitText("#verdict", "Exhaustion risk: LOW");
            browser.awaitText("#pools", "of borrows to wait");
            browser.awaitText("#pools .work", "GET /shop/browse", "Stocktaking.count");
            browser.screenshot("healthy", 1200, 1900, "light");
            browser.driver.findElement(By.name("poolSize")).sendKeys("30", Keys.ENTER);
            browser.awaitText("#answer", "With a pool of 30", "EXCEEDED", "120 of 97");

            Demos.post(demo, "/demo/stage/work-while-holding");
            browser.awaitText(
                    "#verdict",
                    "work-while-holding",
                    "com.example.shop.Shop.checkout(Shop.java:",
                    "ShopController.checkout(ShopController.java:",
                    "making an HTTP call");
            browser.awaitText("#verdict", "EXHAUSTED", "GET /shop/checkout");
            browser.awaitText("#pools .work", "GET /shop/checkout", "GET /shop/browse", "waiting now");
            browser.screenshot("incident", 1200, 1330, "light");
            browser.screenshot("phone", 380, 2400, "dark");
            copies.add(browser.save("save", folder.resolve("live")));

            browser.driver.findElement(By.id("pause")).click();
            browser.awaitText("#banner", "Paused");
            String pausedAt = browser.text("#clock");
            await().during(Duration.ofSeconds(3))
                    .until(() -> browser.text("#clock").equals(pausedAt));
            copies.add(browser.save("save", folder.resolve("paused")));
            browser.driver.findElement(By.id("pause")).click();
            await().until(() -> !browser.text("#clock").equals(pausedAt));
            assertThat(browser.consoleErrors()).isEmpty();
        }
        browser.awaitText("#banner", "not answering");
        browser.driver.get("about:blank");
        assertThat(browser.consoleErrors()).allMatch(error -> error.contains("Failed to load resource"));
        for (Path copy : copies) {
            browser.driver.get(copy.toUri().toString());
            browser.awaitText("body", "saved copy", "Shop.checkout", "Who holds them now", "Steady: 40 of 97");
            assertThat(browser.driver.findElements(By.tagName("canvas"))).hasSize(2);
            assertThat(browser.consoleErrors()).isEmpty();
        }
    }

    @Test
    void showsAnEmptyStateAndThenHostileNamesAmongAHundredPools() throws Exception {
        try (ConfigurableApplicationContext demo = Demos.start(
                "--demo.rate=0",
                "--spring.jpa.open-in-view=false",
                "--management.server.port=0",
                "--management.server.address=127.0.0.1",
                "--management.endpoints.web.base-path=/ops")) {
            browser.driver.get("http://127.0.0.1:" + demo.getEnvironment().getProperty("local.management.port")
                    + "/ops/poolguard");
            browser.awaitText("body", "too little traffic", "No borrows yet", "FITS");
            browser.screenshot("empty", 1200, 900, "dark");

            List<HikariDataSource> pools = IntStream.range(0, 100)
                    .mapToObj(i -> pool(demo, i == 0 ? HOSTILE : "tenant-" + i))
                    .toList();
            try (Connection held = CompletableFuture.supplyAsync(
                            () -> hold(pools.get(0)), task -> new Thread(task, "</script>" + HOSTILE).start())
                    .get()) {
                browser.awaitText("#pools", HOSTILE, "Thread");
                browser.driver.navigate().refresh();
                browser.awaitText("#pools table", "thread #", "select ? as \"</script><b>bold</b>\"");
                browser.screenshot("many", 1200, 1400, "light");
                browser.driver.findElement(By.id("filter")).sendKeys("tenant-42");
                assertThat(browser.text(".pool > summary b")).isEqualTo("tenant-42");
                assertThat(browser.driver.findElements(By.cssSelector("img, td b")))
                        .isEmpty();
                assertThat(browser.consoleErrors()).isEmpty();
                assertThat(held.isValid(5)).isTrue();
            } finally {
                pools.forEach(HikariDataSource::close);
            }
        }
    }

    @Test
    void aReportThatIsNotRenewedIsNotShownAsCalm() throws Exception {
        CompletableFuture<Void> freed = new CompletableFuture<>();
        try (ConfigurableApplicationContext demo = Demos.start("--spring.jpa.open-in-view=false")) {
            browser.driver.get(demo.getBean(Customers.class).baseUrl() + "/actuator/poolguard");
            browser.awaitText("#verdict", "Exhaustion risk: LOW");
            demo.getBean(PoolGuard.class).watch("stalls", new HikariDataSource() {
                @Override
                public long getIdleTimeout() {
                    if (Thread.currentThread().getName().equals("poolguard-sampler")) {
                        freed.join();
                    }
                    return super.getIdleTimeout();
                }
            });
            browser.awaitText("#verdict", "Exhaustion risk: UNKNOWN", "guard-fault");
            browser.driver.navigate().refresh();
            assertThat(browser.text("#banner")).contains("has not been renewed");
            browser.screenshot("stale", 1200, 900, "light");
            freed.complete(null);
            browser.awaitText("#verdict", "Exhaustion risk: LOW");
            assertThat(browser.text("#banner")).isEmpty();
            assertThat(browser.consoleErrors()).isEmpty();
        }
    }

    private static HikariDataSource pool(ApplicationContext demo, String name) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(demo.getBean(JdbcConnectionDetails.class).getJdbcUrl());
        pool.setUsername("shop");
        pool.setMaximumPoolSize(2);
        return demo.getBean(PoolGuard.class).watch(name, pool);
    }

    private static Connection hold(DataSource pool) {
        try {
            Connection connection = pool.getConnection();
            connection.createStatement().execute("select 'secret' as \"</script><b>bold</b>\"");
            return connection;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
