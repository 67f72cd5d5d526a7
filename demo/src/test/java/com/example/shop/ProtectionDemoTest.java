package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

@Tag("outages")
class ProtectionDemoTest {

    @Test
    void withoutProtectionASlowPartnerHoldsUpOrdinaryCustomers() {
        try (ConfigurableApplicationContext demo = Demos.start()) {
            ServiceLevel service = demo.getBean(ServiceLevel.class);
            await().atMost(Duration.ofSeconds(30)).until(() -> service.served() == 200);

            Demos.post(demo, "/demo/stage/work-while-holding");

            await().atMost(Duration.ofSeconds(30)).until(() -> service.served() < 50);
        }
    }

    @Test
    void withProtectionTheyAreServedAndThePageSaysWhoIsLimited() throws Exception {
        try (ConfigurableApplicationContext demo = Demos.start("--poolguard.protection.enabled=true");
                Browser browser = new Browser()) {
            ServiceLevel service = demo.getBean(ServiceLevel.class);
            browser.driver.get(demo.getBean(Customers.class).baseUrl() + "/actuator/poolguard");
            browser.awaitText("#pools .protection", "Nobody is limited");

            Demos.post(demo, "/demo/stage/work-while-holding");

            browser.awaitText("#verdict", "EXHAUSTED", "work-while-holding", "GET /shop/checkout");
            browser.awaitText("#pools .protection", "GET /shop/checkout is limited to", "Refused since start-up");
            await().atMost(Duration.ofSeconds(20)).until(() -> service.served() == 200);
            browser.screenshot("protected", 1200, 1330, "light");
            assertThat(browser.consoleErrors()).isEmpty();
        }
    }
}
