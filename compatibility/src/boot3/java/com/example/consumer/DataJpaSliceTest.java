package com.example.consumer;

import org.springframework.boot.test.autoconfigure.orm.jpa.DataJpaTest;

/** The annotation's package differs between Boot 3 and 4. */
@DataJpaTest
class DataJpaSliceTest extends SliceChecks {}
