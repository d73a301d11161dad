from tests.gateway.conftest import blank_site, site

__all__ = ["blank_site", "site"]
