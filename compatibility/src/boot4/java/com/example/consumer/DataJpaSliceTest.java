package com.example.consumer;

import org.springframework.boot.data.jpa.test.autoconfigure.DataJpaTest;

/** The annotation's package differs between Boot 3 and 4. */
@DataJpaTest
class DataJpaSliceTest extends SliceChecks {}
