package com.example.gate;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;
import org.springframework.context.annotation.Import;

/** The annotation's package differs between Boot 3 and 4. */
@DataJpaTest(
        properties = {ApplicationCases.POOL, "spring.test.database.replace=none"},
        showSql = false)
@Import(Shop.class)
class SliceCases extends ServiceCases {}
