"""The S3 client, set up to work with AWS and Ceph as well as with MinIO."""

import threading
from datetime import datetime
from http import HTTPStatus

import urllib3
from minio import Minio
from minio.credentials.credentials import Credentials
from minio.credentials.providers import Provider, StaticProvider
from minio.helpers import DictType, md5sum_hash

from paraph.common.settings import Settings
from paraph.common.stores.errors import StoreError

CONNECTIONS = 16
DEFAULT_REGION = "us-east-1"
AWS_DOMAINS = (".amazonaws.com", ".amazonaws.com.cn")
# A conflict means that another request for the same key won a race. Ours changed nothing, and can be sent again.
RETRIED_STATUSES = (HTTPStatus.CONFLICT, 500, 502, 503, 504)
NO_CREDENTIALS = (
    "There are no credentials for the object store. Set PARAPH_S3_ACCESS_KEY and PARAPH_S3_SECRET_KEY, "
    "or provide them as for any AWS program."
)


class S3Client(Minio):
    def __init__(self, settings: Settings) -> None:
        host = settings.s3_endpoint.host or ""
        self.address = f"{host}:{settings.s3_endpoint.port}"
        self.is_secure = settings.s3_endpoint.scheme == "https"
        self.credentials = _credentials_for(settings)
        self.http = urllib3.PoolManager(
            maxsize=CONNECTIONS,
            timeout=urllib3.Timeout(connect=3, read=15),
            retries=urllib3.Retry(
                2,
                backoff_factor=0.2,
                status_forcelist=RETRIED_STATUSES,
                raise_on_status=False,  # the last answer names the cause
                respect_retry_after_header=False,  # a starting MinIO asks for a minute, and is ready in a second
            ),
            ca_certs=settings.ca_file and str(settings.ca_file),
        )
        # On AWS the client reads the region from the host name, or asks the bucket.
        region = settings.s3_region or (None if host.endswith(AWS_DOMAINS) else DEFAULT_REGION)
        super().__init__(
            self.address, secure=self.is_secure, region=region, http_client=self.http, credentials=self.credentials
        )

    def _build_headers(
        self, host: str, headers: DictType | None = None, body: bytes | None = None, creds: Credentials | None = None
    ) -> tuple[DictType, datetime]:
        """A bucket with Object Lock refuses a PUT without a checksum, and `Minio` sends one only over TLS."""
        checksum: DictType = {"Content-MD5": str(md5sum_hash(body))} if body is not None else {}
        return super()._build_headers(host, checksum | (headers or {}), body, creds)


class AwsCredentialChain(Provider):
    """Looks where every AWS program looks: the environment, a web identity, a profile, a container or instance role.

    botocore renews temporary credentials before they expire.
    """

    def __init__(self) -> None:
        from botocore.session import Session  # slow to import, and not needed with fixed keys

        self._session, self._lock = Session(), threading.Lock()

    def retrieve(self) -> Credentials:
        try:
            with self._lock:
                found = self._session.get_credentials()
            keys = found and found.get_frozen_credentials()
        except Exception as error:  # each source fails in its own way, and none of them is a document's fault
            raise StoreError(f"The object store's credentials cannot be fetched ({type(error).__name__}).") from None
        if not keys:
            raise StoreError(NO_CREDENTIALS)
        return Credentials(keys.access_key, keys.secret_key, keys.token)


def _credentials_for(settings: Settings) -> Provider:
    if settings.s3_access_key and settings.s3_secret_key:
        return StaticProvider(settings.s3_access_key, settings.s3_secret_key.get_secret_value())
    return AwsCredentialChain()
