package com.example.consumer;

class CachedContextAgainTest extends CachedContextTest {}
